/* Names as people write them. Lists of names end with NULL. */
#pragma once
#include "client/include/ttgrid.h"

#define TTG_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The index of text among names, or -1. Letter case, spaces, dashes, underscores and a qualifier do not count:
 * "ttnn.MathFidelity.hi-fi2" is "HiFi2". */
int ttg_find_name(const char *text, const char *const *names);
/* The same, with an error in which `what` names the setting. */
enum ttgrid_status ttg_name_choose(const char *what, const char *text, const char *const *choices, int *index);
/* 1 for true, yes, on or 1, and 0 for their opposites. -1 for anything else. */
int ttg_truth_of(const char *text);

/* Finds what a misspelt name was meant to be. Start with {.text = ...}, then offer every candidate. */
struct ttg_suggestion {
    const char *text;
    size_t distance;
    char hint[512]; /* "; did you mean ...?", or empty */
};
void ttg_suggest(struct ttg_suggestion *suggestion, const char *candidate);
/* Offers all the names. If none is near, the hint is "; expected a, b or c". */
struct ttg_suggestion ttg_advise_name(const char *text, const char *const *names);
