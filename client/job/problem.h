/* Why a job could not go on: one sentence, and whose fault it is. */
#pragma once
#include "client/include/ttgrid.h"

struct ttg_problem {
    enum ttgrid_status status;
    char text[2048];
};

/* Sets the problem. The arguments may point into its old text. */
__attribute__((format(printf, 3, 4))) void ttg_problem_set(struct ttg_problem *problem, enum ttgrid_status status,
                                                           const char *format, ...);

/* Sets "cannot VERB PATH: reason". A shortage is the host's fault, and anything else is the input's. */
void ttg_problem_set_errno(struct ttg_problem *problem, int error, const char *verb, const char *path);

/* The same as expressions that are false, for `return ttg_fail_with(...)`. */
#define ttg_fail_with(problem, status, ...) (ttg_problem_set(problem, status, __VA_ARGS__), false)
#define ttg_refuse(problem, ...) ttg_fail_with(problem, TTGRID_INVALID, __VA_ARGS__)
#define ttg_fail_errno(problem, error, verb, path) (ttg_problem_set_errno(problem, error, verb, path), false)
#define ttg_fail_memory(problem) ttg_fail_with(problem, TTGRID_UNAVAILABLE, "the host is out of memory")

/* Takes over the library's message unless status is TTGRID_OK. Returns whether it is. */
bool ttg_succeeds(struct ttg_problem *problem, enum ttgrid_status status);
