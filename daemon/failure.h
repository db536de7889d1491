/* Why a request was not carried out. */
#pragma once
#include <stdbool.h>

#include "proto/wire/ttgrid.pb-c.h"

struct ttg_failure {
    bool failed;
    Ttg__Failure__Kind kind;
    char message[512];
};

#define TTG_BAD_INPUT TTG__FAILURE__KIND__BAD_INPUT
#define TTG_DEVICE_FULL TTG__FAILURE__KIND__DEVICE_FULL
#define TTG_HOST_SHORTAGE TTG__FAILURE__KIND__HOST_SHORTAGE
#define TTG_CANCELLED TTG__FAILURE__KIND__CANCELLED

/* Keeps the first failure. Returns false, for the caller to return in turn. */
bool ttg_refuse(struct ttg_failure *failure, Ttg__Failure__Kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The reply that tells of it, for the caller to free, or NULL if memory is short. details may be NULL. */
uint8_t *ttg_failure_frame(const struct ttg_failure *failure, const char *details, size_t *size);

static inline bool ttg_out_of_memory(struct ttg_failure *failure)
{
    ttg_refuse(failure, TTG_HOST_SHORTAGE, "the daemon ran out of memory");
    return false;
}
