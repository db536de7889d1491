/* What fast_chain.c hands to panel.S: five or six rows by 16 columns of a block, through all steps of a chain. */
#pragma once

#define PANEL_STRIP 0
#define PANEL_LEFT 8
#define PANEL_RIGHT 16
#define PANEL_STEPS 24
#define PANEL_IN_RIGHT 32
#define PANEL_IN_DST 40
#define PANEL_LEFT_AHEAD 48
#define PANEL_RIGHT_AHEAD 56
#define PANEL_UPCOMING 64
#define PANEL_RIGHT_MASK 72
#define PANEL_FROM_ZERO 76
#define PANEL_ROUND 77
#define PANEL_DST 80

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PANEL_ROWS = 6 };

struct ttg_panel {
    const float *strip;                        /* by step, face and row: values 0-3, 8-11, 4-7 and 12-15 */
    const uint8_t *const *left, *const *right; /* each step's first tiles */
    size_t steps;
    size_t in_right, in_dst; /* bytes to the panel's columns */
    /* Each step prefetches three lines this far into its left tiles, one into its right tiles, and one upcoming. */
    size_t left_ahead, right_ahead;
    uintptr_t upcoming;
    uint32_t right_mask; /* for two bfloat16 values */
    bool from_zero, round;
    uint32_t *dst[PANEL_ROWS];
};

_Static_assert(offsetof(struct ttg_panel, in_right) == PANEL_IN_RIGHT &&
                   offsetof(struct ttg_panel, upcoming) == PANEL_UPCOMING &&
                   offsetof(struct ttg_panel, round) == PANEL_ROUND && offsetof(struct ttg_panel, dst) == PANEL_DST,
               "the offsets above must follow the struct");

/* The cut forms are for a mask that drops bits of a bfloat16. */
typedef void ttg_panel_fn(const struct ttg_panel *panel);
ttg_panel_fn ttg_panel_of_5, ttg_panel_of_6, ttg_cut_panel_of_5, ttg_cut_panel_of_6;
#endif
