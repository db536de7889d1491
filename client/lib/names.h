/* Names as people write them. */
#pragma once
#include "client/include/ttgrid.h"

/* The index of text among choices, which end with NULL. `what` names the setting in the error. */
enum ttgrid_status ttg_name_choose(const char *what, const char *text, const char *const *choices, int *index);

/* Finds what a misspelt name was meant to be. Start with {.text = ...}, then offer every candidate. */
struct ttg_suggestion {
    const char *text;
    size_t distance;
    char hint[128]; /* "; did you mean ...?", or empty */
};
void ttg_suggest(struct ttg_suggestion *suggestion, const char *candidate);
