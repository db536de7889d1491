/* The detector's memory. Running out abandons the analysis, so no caller has a failure to handle. */
#pragma once
#include <setjmp.h>

#include "chip/array.h"

struct ttg_heap {
    jmp_buf exhausted;
};

/* Zeroed. */
static inline void *ttg_heap_new(struct ttg_heap *heap, size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        longjmp(heap->exhausted, 1);
    return memory;
}

static inline void *ttg_heap_new_unset(struct ttg_heap *heap, size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        longjmp(heap->exhausted, 1);
    return memory;
}

/* Makes room for one more item. */
#define TTG_HEAP_GROW(heap, array, count) (TTG_GROW(array, count, 1) ? (void)0 : longjmp((heap)->exhausted, 1))
