/* The detector's memory. Running out abandons the analysis, so no caller has a failure to handle. */
#pragma once
#include <setjmp.h>
#include <stdlib.h>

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

static inline void *ttg_heap_resize(struct ttg_heap *heap, void *memory, size_t bytes)
{
    void *resized = realloc(memory, bytes);
    if (!resized)
        longjmp(heap->exhausted, 1);
    return resized;
}
