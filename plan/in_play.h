/* The buffers that a launch has to look at: all of L1's, and those of DRAM that are new, have marks or have just been
 * written. A model's weights are none of these, and so cost a launch nothing. */
#pragma once
#include "plan/plan.h"
#include "proto/maxima.h"

struct ttg_dram_in_play {
    _Atomic uint32_t count;
    struct ttg_buffer *items[TTG_MAX_BUFFERS];
};

/* Any thread may call this during a run. The others are for the time between runs. */
void ttg_bring_into_play(const struct ttg_memory_view *memory, struct ttg_buffer *buffer);

/* Those of L1 and then those of DRAM. NULL past the end. */
struct ttg_buffer *ttg_buffer_in_play(const struct ttg_memory_view *memory, uint32_t index);

/* The last one takes its index. */
void ttg_take_out_of_play(const struct ttg_memory_view *memory, struct ttg_buffer *buffer);

/* Orders them by address, so that findings do not depend on which was written first. */
void ttg_sort_in_play(const struct ttg_memory_view *memory);
