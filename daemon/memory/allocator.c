#include "daemon/memory/allocator.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "chip/array.h"

static uint64_t footprint(const struct ttg_arena *arena, const struct ttg_buffer *buffer)
{
    uint64_t bytes = buffer->bank_bytes;
    return ttg_round_up(bytes + (bytes < arena->gap ? bytes : arena->gap), arena->alignment);
}

/* The free range below buffer `index`, or above the last one. */
static struct ttg_hole hole_at(const struct ttg_buffers *buffers, const struct ttg_arena *arena, uint32_t index)
{
    uint64_t first = ttg_round_up(arena->first, arena->alignment);
    for (uint32_t i = buffers->may_overlap || index == 0 ? 0 : index - 1; i < index; i++)
        first = MAX(first,
                    ttg_round_up(buffers->items[i]->address, arena->alignment) + footprint(arena, buffers->items[i]));
    uint64_t end = index < buffers->count ? buffers->items[index]->address : arena->end;
    end -= end % arena->alignment;
    return (struct ttg_hole){first, end > first ? end : first};
}

static int insert(struct ttg_buffers *buffers, uint32_t index, struct ttg_buffer *buffer, uint64_t address)
{
    if (!TTG_GROW(buffers->items, buffers->count, 1))
        return -ENOMEM;
    struct ttg_buffer **items = buffers->items;
    memmove(&items[index + 1], &items[index], (buffers->count - index) * sizeof(struct ttg_buffer *));
    items[index] = buffer;
    buffer->address = (uint32_t)address;
    buffers->count++;
    return 0;
}

int ttg_allocate(struct ttg_buffers *buffers, const struct ttg_arena *arena, struct ttg_buffer *buffer)
{
    uint64_t needed = footprint(arena, buffer);
    for (uint32_t n = 0; n <= buffers->count; n++) {
        uint32_t index = arena->downward ? buffers->count - n : n;
        struct ttg_hole hole = hole_at(buffers, arena, index);
        if (hole.end - hole.first >= needed)
            return insert(buffers, index, buffer, arena->downward ? hole.end - needed : hole.first);
    }
    return -ENOSPC;
}

int ttg_allocate_at(struct ttg_buffers *buffers, const struct ttg_arena *arena, struct ttg_buffer *buffer,
                    uint32_t address)
{
    struct ttg_arena tight = *arena;
    tight.gap = 0;
    for (uint32_t index = 0; index <= buffers->count && address % arena->alignment == 0; index++) {
        struct ttg_hole hole = hole_at(buffers, &tight, index);
        if (hole.first <= address && address + footprint(&tight, buffer) <= hole.end)
            return insert(buffers, index, buffer, address);
    }
    return -ENOSPC;
}

static bool share_a_bank(const struct ttg_page_map *a, const struct ttg_page_map *b)
{
    bool shared = a->memory != TTG_L1_SHARDED;
    for (uint32_t i = 0; i < a->core_count; i++)
        shared |= ttg_has_bank(b, a->cores[i]);
    return shared;
}

int ttg_allocate_among(struct ttg_buffers *buffers, struct ttg_buffer *buffer, uint32_t address)
{
    for (uint32_t i = ttg_buffers_up_to(buffers, (uint64_t)address + buffer->bank_bytes - 1); i-- > 0;) {
        const struct ttg_buffer *other = buffers->items[i];
        const bool overlaps = other->address + other->bank_bytes > address;
        if (overlaps && share_a_bank(&buffer->map, &other->map))
            return -ENOSPC;
        if (!overlaps && !buffers->may_overlap)
            break;
        buffers->may_overlap |= overlaps;
    }
    return insert(buffers, ttg_buffers_up_to(buffers, address), buffer, address);
}

void ttg_deallocate(struct ttg_buffers *buffers, const struct ttg_buffer *buffer)
{
    uint32_t index = ttg_buffers_up_to(buffers, buffer->address) - 1;
    while (buffers->items[index] != buffer)
        index--;
    buffers->count--;
    memmove(&buffers->items[index], &buffers->items[index + 1], (buffers->count - index) * sizeof(struct ttg_buffer *));
}

struct ttg_hole ttg_hole_around(const struct ttg_buffers *buffers, uint32_t address)
{
    uint32_t index = 0;
    while (index < buffers->count && buffers->items[index]->address < address)
        index++;
    return hole_at(buffers, &(struct ttg_arena){.end = UINT32_MAX, .alignment = 1}, index);
}

uint32_t ttg_largest_free(const struct ttg_buffers *buffers, const struct ttg_arena *arena)
{
    uint64_t largest = 0;
    for (uint32_t index = 0; index <= buffers->count; index++) {
        struct ttg_hole hole = hole_at(buffers, arena, index);
        largest = hole.end - hole.first > largest ? hole.end - hole.first : largest;
    }
    return (uint32_t)largest;
}
