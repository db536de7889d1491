/* What fast_chain.c hands to panel.S: a strip of five or six rows of a block. Each of its panels, 16 columns wide, goes
 * through all steps of a chain. */
#pragma once

#define PANELS_HALF 0
#define PANELS_KEPT 32
#define PANELS_STRIP 64
#define PANELS_LEFT 72
#define PANELS_RIGHT 80
#define PANELS_STEPS 88
#define PANELS_COUNT 96
#define PANELS_DST 104
#define PANELS_LEFT_AHEAD 152
#define PANELS_RIGHT_AHEAD 184
#define PANELS_UPCOMING 192
#define PANELS_RIGHT_MASK 200
#define PANELS_FROM_ZERO 204

#ifndef __ASSEMBLER__
#include <immintrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PANEL_ROWS = 6 };

struct ttg_panels {
    __m256i half, kept;          /* after each step, a sum's bits become (bits + half) & kept */
    const float *strip;          /* by step, face and row: values 0-3, 8-11, 4-7 and 12-15 */
    const uint8_t *const *left;  /* each step's first tile */
    const uint8_t *const *right; /* by panel and step, the upper face of its columns; then one more, to prefetch */
    size_t steps, count;
    uint32_t *dst[PANEL_ROWS];
    /* Each step prefetches three lines of its left tiles, two of its right tiles and one that is upcoming. */
    size_t left_ahead[4]; /* the offset, by the number of panels that follow, modulo four */
    size_t right_ahead;   /* the offset from the step's face */
    uintptr_t upcoming;
    uint32_t right_mask; /* for two bfloat16 values */
    bool from_zero;
};

_Static_assert(offsetof(struct ttg_panels, strip) == PANELS_STRIP && offsetof(struct ttg_panels, dst) == PANELS_DST &&
                   offsetof(struct ttg_panels, right_ahead) == PANELS_RIGHT_AHEAD &&
                   offsetof(struct ttg_panels, from_zero) == PANELS_FROM_ZERO,
               "the offsets above must follow the struct");

/* The cut forms are for a mask that drops bits of a bfloat16. */
typedef void ttg_panels_fn(const struct ttg_panels *panels);
ttg_panels_fn ttg_panels_of_5, ttg_panels_of_6, ttg_cut_panels_of_5, ttg_cut_panels_of_6;
#endif
