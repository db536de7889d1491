/* NumPy's .npy files, versions 1 to 3. */
#pragma once
#include "client/job/files.h"
#include "client/job/maxima.h"

enum ttg_npy_kind { TTG_NPY_FLOAT, TTG_NPY_BFLOAT16, TTG_NPY_SIGNED, TTG_NPY_UNSIGNED, TTG_NPY_BOOL };

struct ttg_npy {
    const char *path; /* for messages */
    uint32_t rank;
    uint64_t shape[TTG_MAX_NPY_RANK];
    size_t count;
    enum ttg_npy_kind kind;
    uint32_t value_bytes;
    bool big_endian;
    bool fortran_order;
    const uint8_t *data; /* count values, as the file has them */
    char *owned;         /* the file's bytes, if ttg_npy_load read them */
};

/* The array points into bytes and path, which must outlive it. */
bool ttg_npy_parse(const char *path, const void *bytes, size_t size, struct ttg_npy *array,
                   struct ttg_problem *problem);
bool ttg_npy_load(const char *path, struct ttg_npy *array, struct ttg_problem *problem);
void ttg_npy_free(struct ttg_npy *array);

/* The file's own bytes if they already are this host's floats in C order, else NULL. */
const float *ttg_npy_floats_in_place(const struct ttg_npy *array);

/* These write count values in C order. */
void ttg_npy_to_floats(const struct ttg_npy *array, float *values);
void ttg_npy_to_doubles(const struct ttg_npy *array, double *values);

/* Stages a file of little-endian values in C order. descr is numpy's name of their type, such as "<f4". */
bool ttg_npy_save(struct ttg_outputs *outputs, const char *path, const char *descr, uint32_t rank,
                  const uint32_t *shape, const void *values, size_t value_bytes, struct ttg_problem *problem);
