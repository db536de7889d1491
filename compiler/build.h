/* Turns a program's kernels into modules that workers can load. */
#pragma once
#include <stddef.h>

#include "chip/arch.h"
#include "proto/shared/control.h"
#include "proto/wire/ttgrid.pb-c.h"

struct ttg_build_kernel {
    const Ttg__Kernel *kernel;
    uint8_t cb_formats[TTG_MAX_CBS];    /* TTG_NO_FORMAT for a CB that its cores lack */
    char module[TTG_MODULE_PATH_BYTES]; /* out; a path never names two different modules */
};

struct ttg_build {
    const struct ttg_chip *chip;
    const char *resources; /* absolute; holds api/ and the built-in kernels */
    const Ttg__Options *options;
    const _Atomic bool *cancelled;
    struct ttg_build_kernel *kernels;
    size_t count;

    /* Out. The first two are set on failure. */
    Ttg__Failure__Kind failure;
    char message[512];
    char *output; /* the compiler's errors and warnings, for the caller to free; or NULL */
};

/* Blocks until every kernel has its module, or one cannot be built. Builds may run at once, in any process. */
bool ttg_build_run(struct ttg_build *build);
