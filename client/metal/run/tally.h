/* The findings of a whole command, each once. A tally is a JSON object, in the order in which they were first seen. Its
 * values are the findings of launch_record.h, which also have the "operation", "caller" and "launch" of the first time,
 * a "count", and "raised". */
#pragma once
#include "client/metal/run/launch_record.h"

/* Returns the tally's entry, or NULL if memory is short. */
json_t *ttg_tally_add(json_t *tally, const struct ttg_launch_record *launch, json_t *finding);

/* Those that did not raise. */
void ttg_tally_print(const json_t *tally);
/* What --check-finite came to. */
void ttg_tally_print_bad_values(const json_t *tally);
