/* One request to build kernels. It needs no grid and no memory. */
#pragma once
#include "compiler/build.h"
#include "proto/wire/ttgrid.pb-c.h"

struct ttg_build_step {
    const Ttg__Build *request;
    struct ttg_build build; /* the caller gives it its chip, resources, builder and `cancelled`, and frees it */
    struct ttg_failure failure;
};

/* Blocks for as long as the compiler runs. */
void ttg_build_step_run(struct ttg_build_step *step);
