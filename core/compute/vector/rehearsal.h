/* Finds out what an init would write, by listing its instructions and running none of them. Sets and arrays are by the
 * parts of the unit's state (core/checks/watch_state.h). */
#pragma once
#include "core/compute/engine.h"
#include "core/compute/vector/list.h"

/* Returns the parts that would get a known value, and the init's name if it has one. It gives up, with no part, at the
 * first call that would do more than set up the unit. */
uint64_t ttg_vector_rehearse(struct ttg_engine *engine, ttk_own_init *init, uint32_t *values, const char **name);

/* Each fills in the values of the parts that it returns. */
uint64_t ttg_vector_settings_written(const struct ttg_translation *translation, uint32_t *values);
uint64_t ttg_vector_words_recorded(uint32_t slots, const struct ttg_listed *buffer, uint32_t *values);
