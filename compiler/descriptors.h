/* What tt-metal's host writes in chlkc_descriptors.h, for a kernel that did not come with that file. */
#pragma once
#include "compiler/task.h"

/* The tables of its circular buffers. With a tree, each pass has only those that it has on a card, and the compute
 * engine's settings follow. */
void ttg_write_descriptors(FILE *unit, const struct ttg_task *task);

/* A kernel that is only checked, outside any program, is given bfloat16 tiles wherever it looks. */
bool ttg_stands_alone(const struct ttg_task *task);
