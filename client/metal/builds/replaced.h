/* Telling the user of an edit to a header of the tree that ttgrid's own takes the place of. */
#pragma once

/* Gives a notice if the edited file, a path in `tree`, is such a header. */
void ttg_notice_if_replaced(const char *tree, const char *path);

/* Does that for each file of the platform that git sees as changed, if the tree is a checkout. */
void ttg_notice_checkout_edits(const char *tree);
