/* The traces of a result's programs, as one. */
#pragma once
#include "client/lib/result.h"

/* rendering is TTGRID_AS_TRACE or TTGRID_AS_NOC_TRACE. Returns false if memory ran out. */
bool ttg_write_joined_trace(FILE *out, const struct ttgrid_result *result, enum ttgrid_rendering rendering);
