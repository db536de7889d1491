#include "daemon/memory/allocator.h"

#include <errno.h>

#include "tests/support/support.h"

static void assert_sound(const struct ttg_buffers *buffers, const struct ttg_arena *arena)
{
    uint64_t floor = arena->first;
    bool sound = true;
    for (uint32_t i = 0; i < buffers->count; i++) {
        struct ttg_buffer *buffer = buffers->items[i];
        sound &= buffer->address >= floor && buffer->address % arena->alignment == 0;
        floor = (uint64_t)buffer->address + buffer->bank_bytes;
        sound &= ttg_buffer_at(buffers, buffer->address) == buffer && ttg_buffer_at(buffers, floor - 1) == buffer &&
                 ttg_buffer_at(buffers, floor) != buffer;
    }
    cr_assert(sound && floor <= arena->end);
}

Test(allocator, never_overlaps_and_refuses_only_what_has_no_room)
{
    enum { SLOTS = 64 };
    struct test_rng rng = {4};
    for (int downward = 0; downward < 2; downward++) {
        struct ttg_arena arena = {.first = 1000, .end = 200000, .alignment = 32, .downward = downward};
        struct ttg_buffers buffers = {0};
        struct ttg_buffer *slots = test_alloc(SLOTS * sizeof *slots);
        uint32_t refusals = 0;
        for (int step = 0; step < 3000; step++) {
            struct ttg_buffer *buffer = &slots[test_between(&rng, 0, SLOTS - 1)];
            if (buffer->bank_bytes != 0) {
                ttg_deallocate(&buffers, buffer);
                buffer->bank_bytes = 0;
                continue;
            }
            buffer->bank_bytes = test_between(&rng, 1, 16000);
            bool fits = buffer->bank_bytes <= ttg_largest_free(&buffers, &arena);
            cr_assert_eq(ttg_allocate(&buffers, &arena, buffer), fits ? 0 : -ENOSPC);
            buffer->bank_bytes *= fits;
            refusals += !fits;
            assert_sound(&buffers, &arena);
        }
        cr_assert_gt(refusals, 0);
        while (buffers.count > 0)
            ttg_deallocate(&buffers, buffers.items[0]);
        cr_assert_eq(ttg_largest_free(&buffers, &arena), 200000 - 1024, "freed ranges join up again");
        free(buffers.items);
    }
}

Test(allocator, fills_l1_from_the_top_and_leaves_gaps_in_dram)
{
    struct ttg_buffer first = {.bank_bytes = 100}, second = {.bank_bytes = 100};
    struct ttg_buffers l1 = {0}, dram = {0};
    struct ttg_arena down = {64, 4096, 32, true, 0}, up = {32, 4096, 32, false, 1024};
    cr_assert(ttg_allocate(&l1, &down, &first) == 0 && ttg_allocate(&l1, &down, &second) == 0);
    cr_assert(first.address == 4096 - 128 && second.address == 4096 - 256);
    cr_assert(ttg_allocate(&dram, &up, &first) == 0 && ttg_allocate(&dram, &up, &second) == 0);
    cr_assert(first.address == 32 && second.address == 32 + 224);
    free(l1.items);
    free(dram.items);
}
