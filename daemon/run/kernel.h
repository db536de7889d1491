/* What a build and a run both need to know of a kernel. */
#pragma once
#include "plan/failure.h"
#include "plan/plan.h"
#include "proto/wire/ttgrid.pb-c.h"

/* Checks the message, into which the result points. */
bool ttg_kernel_read(const struct ttg_chip *chip, const Ttg__Kernel *kernel, struct ttg_kernel_plan *read,
                     struct ttg_failure *failure);

bool ttg_kernel_count_is_allowed(size_t count, struct ttg_failure *failure);
