/* What the parts of the report's data share. The data is JSON, and page/program.js reads it. */
#pragma once
#include "analysis/report/report.h"
#include "analysis/timing/store.h"

enum { TTG_REPORT_FILES = 512, TTG_REPORT_QUOTES = 256 };

struct ttg_writer {
    const struct ttg_report *report;
    FILE *out;
    bool needs_comma;
    struct ttg_budget budget; /* its fault stands for any lack of memory */

    uint32_t file_count, quote_count;
    const char *files[TTG_REPORT_FILES];
    struct ttg_quote {
        uint32_t file, line;
    } quotes[TTG_REPORT_QUOTES]; /* lines that are shown even if their file is too long to be */
};

/* The key is NULL inside an array. */
void ttg_put_open(struct ttg_writer *writer, const char *key, char bracket);
void ttg_put_close(struct ttg_writer *writer, char bracket);
void ttg_put_integer(struct ttg_writer *writer, const char *key, int64_t value);
void ttg_put_count(struct ttg_writer *writer, const char *key, uint64_t value);
void ttg_put_real(struct ttg_writer *writer, const char *key, double value);
void ttg_put_bool(struct ttg_writer *writer, const char *key, bool value);
void ttg_put_text(struct ttg_writer *writer, const char *key, const char *text);
void ttg_put_xy(struct ttg_writer *writer, const char *key, struct ttg_xy xy);

/* Writes the first line of text, shortened if it is very long. */
void ttg_put_line(struct ttg_writer *writer, const char *text);

/* Writes the members "file", an index of the list of files or -1, and "line". */
void ttg_put_place(struct ttg_writer *writer, struct ttg_place place, bool quoted);

/* The parts. Each writes members of the object that is open. */
void ttg_put_layout(struct ttg_writer *writer);
void ttg_put_faults(struct ttg_writer *writer);
void ttg_put_time(struct ttg_writer *writer);
void ttg_put_tracks(struct ttg_writer *writer);
void ttg_put_cb_levels(struct ttg_writer *writer);
void ttg_put_transfers(struct ttg_writer *writer);
/* After every place has been written. */
void ttg_put_files(struct ttg_writer *writer);

/* A list that is too long is thinned by time, with a grain in cycles. This gives the next coarser grain; 0 is exact. */
static inline uint64_t ttg_coarser(uint64_t grain) { return grain + grain / 2 + 8; }
