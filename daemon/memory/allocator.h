/* First-fit placement of buffers, at one address in all of their banks. */
#pragma once
#include "plan/plan.h"

struct ttg_arena {
    uint32_t first, end; /* the addresses that buffers may use */
    uint32_t alignment;
    bool downward;
    uint32_t gap; /* at most this much, and at most the buffer's size, stays empty above each buffer */
};

/* Sets buffer->address from its bank_bytes and adds it. Returns 0, -ENOSPC or -ENOMEM. */
int ttg_allocate(struct ttg_buffers *buffers, const struct ttg_arena *arena, struct ttg_buffer *buffer);

/* The same at a given address, which must be aligned and may lie in another buffer's gap. */
int ttg_allocate_at(struct ttg_buffers *buffers, const struct ttg_arena *arena, struct ttg_buffer *buffer,
                    uint32_t address);

/* The same for an adopted buffer, at any address where it shares no byte of any bank with another. */
int ttg_allocate_among(struct ttg_buffers *buffers, struct ttg_buffer *buffer, uint32_t address);

/* Removes a buffer that was added. The caller still owns it. */
void ttg_deallocate(struct ttg_buffers *buffers, const struct ttg_buffer *buffer);

struct ttg_hole {
    uint64_t first, end;
};

/* From the end of the buffer below a vacant address to the start of the one above it. */
struct ttg_hole ttg_hole_around(const struct ttg_buffers *buffers, uint32_t address);

/* The size of the largest free range. */
uint32_t ttg_largest_free(const struct ttg_buffers *buffers, const struct ttg_arena *arena);
