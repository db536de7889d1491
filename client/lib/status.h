/* The one error convention on the client's side: a status, and a message that belongs to the thread. */
#pragma once
#include "client/include/ttgrid.h"

enum { TTG_ERROR_MAX = 2048 };

/* Sets ttgrid_error(), which may itself be an argument. */
void ttg_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A macro, so that static analysis sees which status is returned. */
#define ttg_fail(status, ...) (ttg_set_error(__VA_ARGS__), (enum ttgrid_status)(status))
#define ttg_invalid(...) ttg_fail(TTGRID_INVALID, __VA_ARGS__)
#define ttg_no_memory() ttg_fail(TTGRID_UNAVAILABLE, "out of memory")

/* "cannot VERB PATH: reason". A shortage is the host's fault, and anything else is the input's. */
enum ttgrid_status ttg_fail_errno(int error, const char *verb, const char *path);

/* The first error of a builder. Zeroed memory holds none. */
struct ttg_sticky {
    enum ttgrid_status status;
    char message[TTG_ERROR_MAX];
};

/* Keeps status and ttgrid_error() if this is the first failure. Returns status. */
enum ttgrid_status ttg_sticky_note(struct ttg_sticky *sticky, enum ttgrid_status status);
/* Fails again with the error that was kept, if any. */
enum ttgrid_status ttg_sticky_check(const struct ttg_sticky *sticky);
