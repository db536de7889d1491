/* The builder's part of api/sfpi/ttgrid_sfpi/own_inits.h. */
#pragma once
#include "compiler/task.h"

/* Includes a C++ kernel's source. If the vector unit's state will be checked, it also names every function that the
 * text or a define calls and whose name ends in _tile. Returns false if memory is short. */
bool ttg_write_source_with_own_inits(FILE *unit, const struct ttg_task *task, const char *source, const char *text);
