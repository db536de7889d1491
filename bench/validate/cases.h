/* The model's estimate of a row, in cycles. A row that cannot be estimated gives a message and NaN. */
#pragma once
#include "bench/validate/rows.h"

/* How much there is to simulate: packets, and tile products. */
double noc_case_size(const struct row *row);
double matmul_case_size(const struct row *row);

double estimate_noc_case(const struct row *row);

/* Unless whole, a row with more than two by two output blocks on a core runs those four, and is scaled up. */
double estimate_matmul_case(const struct row *row, bool whole);
void close_matmul_device(void);
