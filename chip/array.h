/* Growing arrays. An array is a pointer from malloc, or NULL, and a count. Its capacity is not stored: it is the count
 * rounded up to a power of two, so every allocation of the array must go through here. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline size_t ttg_array_capacity(size_t count)
{
    return count <= 1 ? count : (size_t)2 << (63 - __builtin_clzll(count - 1));
}

/* array is the address of the pointer. Returns false, with the array as it was, if memory is short. */
static inline bool ttg_array_grow(void *array, size_t item_bytes, size_t count, size_t added)
{
    if (added > SIZE_MAX / 2 - count)
        return false;
    if (count + added <= ttg_array_capacity(count))
        return true;
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, ttg_array_capacity(count + added), item_bytes);
    if (items)
        memcpy(array, &items, sizeof items);
    return items != NULL;
}

/* Makes room for `added` items after the first `count`. */
#define TTG_GROW(array, count, added) ttg_array_grow(&(array), sizeof(__typeof__(*(array))), count, added)
