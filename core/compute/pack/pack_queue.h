/* The pack processor's instruction stream. A step runs at its call if it can and none is ahead of it, and is queued
 * otherwise. Addresses, slots and settings are fixed at the call. */
#pragma once
#include "core/compute/pack/packer.h"
#include "core/compute/vector/sfpu_call.h"

struct ttg_pack_step {
    enum { TTG_STEP_CB, TTG_STEP_DST_WAIT, TTG_STEP_SFPU, TTG_STEP_PACK, TTG_STEP_DST_RELEASE } kind;
    uint32_t site;
    union {
        struct ttg_cb_step cb; /* a reserve or a push */
        uint32_t commits;      /* that a DST wait needs */
        struct ttg_sfpu_call sfpu;
        struct ttg_pack pack;
        uint32_t section_base; /* that a release clears */
    };
};

void ttg_pack_queue_add(struct ttg_engine *engine, const struct ttg_pack_step *step);

/* Runs steps until one cannot, and returns what that one waits for: TTG_WAIT_NONE if the queue is empty. */
struct ttg_condition ttg_pack_queue_run(struct ttg_engine *engine);

/* Both block. The first returns once that many releases have run, and the second once the queue is empty. */
void ttg_pack_queue_await_releases(struct ttg_engine *engine, uint32_t releases);
void ttg_pack_queue_flush(struct ttg_engine *engine);
