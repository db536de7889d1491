/* The pack processor's instruction stream. A step runs at its call if it can and none is ahead of it, and is queued
 * otherwise. Addresses, slots and settings are fixed at the call. */
#pragma once
#include "core/compute/engine.h"

/* One DST slot on its way to L1. */
struct ttg_pack {
    uint32_t slot; /* from the start of DST */
    uint32_t cb, address;
    uint32_t page; /* after the write pointer */
    uint32_t mask_site, accumulate_site;
    struct ttg_pack_settings settings;
    /* Untilized, the first `face_rows` rows of `face_lines` lines of faces go out as rows of `row_values` values. */
    uint32_t face_rows, face_lines, row_values, row_stride;
};

/* An elementwise SFPU function that the pack side runs in place. */
struct ttg_packer_sfpu {
    uint32_t function, faces, vectors;
    uint32_t slot; /* from the start of DST */
    uint32_t scalars[3];
};

struct ttg_pack_step {
    enum { TTG_STEP_CB, TTG_STEP_DST_WAIT, TTG_STEP_SFPU, TTG_STEP_PACK, TTG_STEP_DST_RELEASE } kind;
    uint32_t site;
    union {
        struct ttg_cb_step cb; /* a reserve or a push */
        uint32_t commits;      /* that a DST wait needs */
        struct ttg_packer_sfpu sfpu;
        struct ttg_pack pack;
        uint32_t section_base; /* that a release clears */
    };
};

void ttg_pack_queue_reset(void);
void ttg_pack_queue_add(struct ttg_engine *engine, const struct ttg_pack_step *step);

/* Runs steps until one cannot, and returns what that one waits for: TTG_WAIT_NONE if the queue is empty. */
struct ttg_condition ttg_pack_queue_run(struct ttg_engine *engine);

/* Both block. The first returns once that many releases have run, and the second once the queue is empty. */
void ttg_pack_queue_await_releases(struct ttg_engine *engine, uint32_t releases);
void ttg_pack_queue_flush(struct ttg_engine *engine);
