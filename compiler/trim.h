/* Keeps the cache's folder within bounds. Only our own names are touched. */
#pragma once

/* Dates a file by its last use, to the minute. */
void ttg_mark_used(const char *path);

/* Once a day, removes what has long been unused and what killed daemons left. */
void ttg_trim_unused(const char *folder);

/* Precompiled headers are large, and each edit of a header makes more. Removes those past a budget, oldest first. */
void ttg_trim_precompiled(const char *folder);
