/* Comparing a tensor with the values that a job expects of it. */
#pragma once
#include "client/job/pairs.h"

/* NaN for a criterion that was not given. All that are given must hold. */
struct ttg_criteria {
    double pcc, rtol, atol, frobenius;
    bool exact;
};

struct ttg_comparison {
    double pcc; /* NaN if the expected values are all the same, since nothing correlates with a constant */
    double relative_error, max_error;
    char miss[400]; /* the first criterion that does not hold, or empty */
};

struct ttg_expectation {
    char *file; /* NULL if nothing is expected */
    struct ttg_npy values;
    struct ttg_criteria criteria;
    bool judged;
    struct ttg_comparison comparison;
    uint32_t first_wrong_page, wrong_pages; /* after a miss */
};

/* A NaN or an infinity must be matched by the same, and is otherwise left out of the figures. With no criterion,
 * integers must be exact, and floats are judged as a whole and by parts, once the dtype's rounding is allowed for.
 * Fails only if memory ran out. */
enum ttgrid_status ttg_compare(const struct ttg_pairs *pairs, struct ttg_criteria criteria,
                               struct ttg_comparison *result);
