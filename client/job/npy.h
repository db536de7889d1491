/* NumPy's .npy files, versions 1 to 3. Opening one reads only its header, so that a refusal costs nothing. */
#pragma once
#include "client/job/maxima.h"
#include "client/job/outputs.h"

#include <sys/stat.h>

enum ttg_npy_kind { TTG_NPY_FLOAT, TTG_NPY_BFLOAT16, TTG_NPY_SIGNED, TTG_NPY_UNSIGNED, TTG_NPY_BOOL };

struct ttg_npy {
    const char *path;
    uint32_t rank;
    uint64_t shape[TTG_MAX_NPY_RANK];
    size_t count;
    enum ttg_npy_kind kind;
    uint32_t value_bytes;
    bool big_endian;
    bool fortran_order;
    long header_bytes;
    /* A regular file is opened again for each reading, since a job may have more files than a process has descriptors.
     * A pipe can be read only once, so what it has given is kept. */
    struct stat as_opened;
    FILE *pipe;
    uint8_t *kept;
    size_t kept_bytes;
};

/* path must outlive the array. Free the array whether or not these succeed. */
enum ttgrid_status ttg_npy_open(const char *path, struct ttg_npy *array);
/* Takes over the stream, and treats it as a pipe. */
enum ttgrid_status ttg_npy_open_stream(const char *path, FILE *stream, struct ttg_npy *array);
void ttg_npy_free(struct ttg_npy *array);

/* Fails with the reason why the stream gave fewer bytes of values than the shape needs. It may be NULL. */
enum ttgrid_status ttg_npy_cut_short(const struct ttg_npy *array, FILE *stream, size_t bytes_given);

/* Stages a file of values of a dtype in C order: floats, or integers of the dtype's own width. */
enum ttgrid_status ttg_npy_save(struct ttg_outputs *outputs, const char *path, const struct ttgrid_spec *spec,
                                const void *values);
