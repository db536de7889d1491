/* --ops-csv: a row for each launch, in the columns of tt-metal's ops_perf_results. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* The heading depends on the most operands that any row has, so the rows wait until all have come. */
struct ttg_ops_table {
    FILE *backlog;   /* an object of JSON for each row */
    json_t *columns; /* the set of those that any row has */
    size_t rows;
};

/* text is a JSON object, from columns to text. Returns false if it is not, or if memory ran out. */
bool ttg_ops_table_add(struct ttg_ops_table *table, const char *text);

/* A ttg_content_fn, for a table whose backlog has been rewound. */
bool ttg_write_ops_csv(FILE *out, const void *context);
