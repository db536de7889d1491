/* What the steps of a job came to. A step is one program, or all the programs of one operation. */
#pragma once
#include "client/lib/status.h"
#include "plan/json_text.h"
#include "proto/wire/ttgrid.pb-c.h"

struct ttgrid_finding {
    Ttg__Finding *message;
    size_t step;
    struct ttgrid_finding *next;
};

/* What the daemon said of one program, but for its findings. */
struct ttg_program_record {
    Ttg__Result *message;
    size_t step;
    struct ttg_program_record *next;
};

struct ttgrid_result {
    struct ttg_sticky failure;
    json_t *steps, *prints;  /* arrays, as in the JSON */
    json_t *sources;         /* an array of paths, which need not be UTF-8 */
    json_t *open_step;       /* NULL until something has run in the step */
    const char *step_name;   /* the operation, or NULL */
    uint64_t longest_cycles; /* among the open step's programs */
    struct ttgrid_finding *findings;
    struct ttg_program_record *programs;
    char *details;  /* of a failure: the compiler's output */
    char *rendered; /* the text last handed out */
};

/* name must outlive the step. */
void ttg_result_begin_step(struct ttgrid_result *result, const char *name);
/* The open step, which a step that is refused before anything runs never gets. NULL if memory ran out. */
json_t *ttg_result_step(struct ttgrid_result *result);
/* Records status, with ttgrid_error(), and returns it. */
enum ttgrid_status ttg_result_end_step(struct ttgrid_result *result, enum ttgrid_status status);

enum ttgrid_status ttg_result_add_build(struct ttgrid_result *result, const Ttg__Build *build, const Ttg__Built *built,
                                        double ms);
/* Takes over the contents of run. Fails if it has a finding of level error. */
enum ttgrid_status ttg_result_add_run(struct ttgrid_result *result, Ttg__Result *run);
/* Returns the text with its labels, valid until the result next changes, or NULL. */
const char *ttg_result_add_print(struct ttgrid_result *result, const Ttg__Print *print);
void ttg_result_add_details(struct ttgrid_result *result, const char *details);

/* Writes an entry of result->prints, each line labelled with its core and thread. */
void ttg_write_print(FILE *out, const json_t *print);

/* These join what the daemon recorded of each program. */
void ttg_write_trace(FILE *out, const struct ttgrid_result *result);
void ttg_write_noc_trace(FILE *out, const struct ttgrid_result *result);
void ttg_write_report(FILE *out, const struct ttgrid_result *result);
void ttg_write_timing(FILE *out, const struct ttgrid_result *result);
