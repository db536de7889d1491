/* Comparing a tensor with the values that a job expects of it. */
#pragma once
#include "client/job/npy.h"

#include <math.h>

/* NaN for a criterion that was not given. All that are given must hold. */
struct ttg_criteria {
    double pcc, rtol, atol, frobenius;
    bool exact;
};

struct ttg_comparison {
    double pcc; /* NaN if the expected values are all the same, since nothing correlates with a constant */
    double relative_error, max_error;
    char miss[400];    /* the first criterion that does not hold, or empty */
    double rtol, atol; /* after a miss: what an element must be within, not to count as a wrong one */
};

struct ttg_expectation {
    char *file; /* NULL if nothing is expected */
    struct ttg_npy values;
    struct ttg_criteria criteria;
    bool judged;
    struct ttg_comparison comparison;
    uint32_t first_wrong_page, wrong_pages; /* after a miss */
};

bool ttg_is_close(double got, double want, double rtol, double atol);

/* A NaN or an infinity must be matched by the same, and is otherwise left out of the figures. With no criterion,
 * integers must be exact, and floats must have a PCC of 0.999 and a relative error within 0.05. */
struct ttg_comparison ttg_compare(const double *got, const double *want, const struct ttg_npy *shape,
                                  struct ttg_criteria criteria, bool integers);
