/* A header found on the search path would be hidden by a namesake earlier on it, or beside a file that includes it. */
#pragma once
#include "compiler/task.h"

/* Writes a line of "FINGERPRINT PATH" for each place whose fingerprint such a namesake would change. `search` is the
 * search path. Returns false if memory is short. */
bool ttg_list_hiding_places(FILE *manifest, const struct ttg_task *task, const struct ttg_strings *search,
                            const struct ttg_strings *inputs);
