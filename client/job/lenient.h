/* Turns JSON as people save it into JSON as the standard has it, line for line. */
#pragma once
#include "client/lib/status.h"

#include <stddef.h>

/* Accepts byte-order marks, UTF-16, any line ends, comments, trailing commas, hexadecimal numbers, and Python's True,
 * False, None, NaN and Infinity. Other faults are left for the parser. The caller frees *json. */
enum ttgrid_status ttg_strict_json(const char *path, const char *bytes, size_t size, char **json);
