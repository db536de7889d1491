/* A result as JSON and as text, without a copy of the whole in memory. */
#pragma once
#include "client/lib/result.h"

/* A new object with all that TTGRID_AS_JSON prints. NULL if memory ran out. */
json_t *ttg_result_json(const struct ttgrid_result *result);
/* Returns false if memory ran out. A failed write is left in the stream's error flag. */
bool ttg_write_rendering(FILE *out, const struct ttgrid_result *result, enum ttgrid_rendering rendering);
/* Whether any program has its part of a trace, a NoC trace or a report. */
bool ttg_has_recording(const struct ttgrid_result *result, enum ttgrid_rendering rendering);
