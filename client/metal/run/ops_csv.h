/* --ops-csv: a row for each launch, in the columns of tt-metal's ops_perf_results. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

/* A ttg_content_fn. rows is a JSON array of objects, each from columns to text. */
bool ttg_write_ops_csv(FILE *out, const void *rows);
