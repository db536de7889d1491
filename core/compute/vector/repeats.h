/* An elementwise function of a stock kernel lists the same entries whenever it has the same arguments. So after
 * the first tiles they are copied and the function is not called. Any other function might read memory. */
#pragma once
#include "core/compute/vector/list.h"

/* References count from the start of a list, so the place there is part of it. It compares as bytes. */
struct ttg_repeat_key {
    uintptr_t function;
    uint32_t start, arguments[TTK_VECTOR_REPEAT_ARGUMENTS];
};
_Static_assert(sizeof(struct ttg_repeat_key) == sizeof(uintptr_t) + 4 + 4 * TTK_VECTOR_REPEAT_ARGUMENTS, "padding");

/* At each launch, since another kernel's functions may lie at the same addresses. */
void ttg_repeats_forget(void);

/* `name` is as ttk_vector_begin takes it. */
bool ttg_repeats_allow(const char *name);

/* Both take the whole list. The first returns the number of entries that it has added at key->start, or 0. */
uint32_t ttg_repeats_copy(const struct ttg_repeat_key *key, struct ttg_listed *list, uint32_t capacity);
/* It keeps nothing once it is full. */
void ttg_repeats_keep(const struct ttg_repeat_key *key, const struct ttg_listed *list, uint32_t end);
