/* The buffers that tt-metal has allocated, and what has changed since the daemon was told. Any thread may call. */
#pragma once
#include "client/metal/observer/observer.h"

/* Who knows a buffer in tt-metal: its Buffer and its AllocatorImpl. */
struct ttg_buffer_owner {
    const void *buffer, *allocator;
};

/* Takes over the buffer's arrays. One that `shares_addresses` leaves them free on the cores that it does not have. */
void ttg_live_add(const struct ttg_seen_buffer *seen, struct ttg_buffer_owner owner, bool shares_addresses);
void ttg_live_remove(const void *buffer, bool dram, uint32_t address);
void ttg_live_remove_allocator(const void *allocator);

/* A buffer could not be described. */
void ttg_live_lose_track(void);

/* The first tensor in a buffer describes it, and later ones are views. Only the place, pages, tensor and line count. */
void ttg_live_add_tensor(const struct ttg_seen_buffer *seen);

/* An operation is about to be launched from the line that made its outputs. */
void ttg_live_name_outputs(const char *maker, const char *line);

/* Around ttnn::move, which frees its input, allocates its output and only then copies, if the address has changed. */
void ttg_live_set_moving(bool moving);

/* These are the members of struct ttg_observer. */
bool ttg_live_is_complete(void);
void ttg_live_host_wrote(struct ttg_seen_place place);
bool ttg_live_in_l1_buffer(struct ttg_seen_place place);
bool ttg_live_take_changes(const struct ttg_change_visitor *visitor, void *context);
void ttg_live_retell(void);
void ttg_live_each(void (*visit)(void *context, const struct ttg_seen_buffer *buffer), void *context);
void ttg_live_launched(void (*vacant)(void *context, uint64_t first, uint64_t end), void *context);
