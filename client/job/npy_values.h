/* The values of an open .npy file. They are read a part at a time, so that a bad one ends the reading. */
#pragma once
#include "client/job/npy.h"
#include "client/lib/lossless.h"

enum ttg_origin ttg_npy_origin(const struct ttg_npy *array);

/* Writes array->count values in C order: int64_t for an integer dtype, and float for any other. Refuses a value that
 * the dtype would change. */
enum ttgrid_status ttg_npy_read_for(struct ttg_npy *array, enum ttgrid_dtype dtype, void *values);
/* The same as doubles. Refuses a finite value that no dtype holds. With NULL for values it only checks. */
enum ttgrid_status ttg_npy_read_doubles(struct ttg_npy *array, double *values);

/* Takes all that is left in a pipe, so that its writer can go on. */
enum ttgrid_status ttg_npy_drain(struct ttg_npy *array);
