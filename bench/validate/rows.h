/* A table of measurements from real cards. bench/README.md describes its columns. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "chip/arch.h"

enum row_kind { ROW_MATMUL, ROW_NOC, ROW_KINDS };

extern const char *const row_kind_names[ROW_KINDS];

struct row {
    size_t line;
    enum row_kind kind;
    const struct ttg_arch *arch;
    char name[64], params[400];
    double cycles;
    bool held_out; /* from the fitting: every second row of its kind */
};

/* Reads the rows of quality "ok", for the caller to free. Returns false, having said why, if the file is unfit. */
bool read_rows(const char *path, struct row **rows, size_t *count);

struct param {
    char text[64]; /* empty if it is absent */
};

struct param row_param(const struct row *row, const char *key);
/* 0 if it is absent or not a number. */
uint32_t row_number(const struct row *row, const char *key);
