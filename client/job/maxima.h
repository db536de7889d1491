/* The limits on a job's files. docs/limits.md lists them. */
#pragma once

#define TTG_MAX_JOB_BYTES (64ull << 20)
#define TTG_MAX_NPY_BYTES (16ull << 30)

enum {
    TTG_MAX_NPY_HEADER_BYTES = 1 << 20,
    TTG_MAX_NPY_RANK = 64, /* numpy's own */
    TTG_MAX_JOB_NESTING = 32,
    TTG_MAX_JOB_TENSORS = 4096,
    TTG_MAX_JOB_STEPS = 4096,
    TTG_MAX_JOB_LIST = 65536, /* any other list; the daemon has tighter limits on most */
    TTG_MAX_JOB_RANGES = 256,
    TTG_MAX_JOB_GRID_SIDE = 32, /* above every chip's */
};
