/* Why a request was not carried out. This is the one way to report a failure on the daemon's side of the socket. */
#pragma once
#include <stdbool.h>

#include "proto/failure_kind.h"

struct ttg_failure {
    bool failed;
    enum ttg_failure_kind kind;
    char message[512];
};

/* Keeps the first failure. Returns false, for the caller to return in turn. */
bool ttg_refuse(struct ttg_failure *failure, enum ttg_failure_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline bool ttg_out_of_memory(struct ttg_failure *failure)
{
    ttg_refuse(failure, TTG_HOST_SHORTAGE, "the daemon ran out of memory");
    return false;
}
