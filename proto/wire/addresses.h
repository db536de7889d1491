/* Whether a program knows of a range of memory. */
#pragma once
#include <stdbool.h>

#include "proto/wire/ttgrid.pb-c.h"

/* Whether any argument points into the range, or a circular buffer that holds data begins in it. */
bool ttg_run_is_given(const Ttg__Run *run, uint32_t address, uint64_t bytes);
