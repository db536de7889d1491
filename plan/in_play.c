#include "plan/in_play.h"

#include <stdlib.h>

void ttg_bring_into_play(const struct ttg_memory_view *memory, struct ttg_buffer *buffer)
{
    struct ttg_ledger *ledger = &buffer->ledger;
    if (!ttg_in_dram(buffer) || atomic_load_explicit(&ledger->in_play, memory_order_relaxed) ||
        atomic_exchange(&ledger->in_play, true))
        return;
    ledger->play_index = atomic_fetch_add(&memory->dram_in_play->count, 1);
    memory->dram_in_play->items[ledger->play_index] = buffer;
}

struct ttg_buffer *ttg_buffer_in_play(const struct ttg_memory_view *memory, uint32_t index)
{
    if (index < memory->l1_buffers.count)
        return memory->l1_buffers.items[index];
    index -= memory->l1_buffers.count;
    return index < atomic_load(&memory->dram_in_play->count) ? memory->dram_in_play->items[index] : NULL;
}

void ttg_take_out_of_play(const struct ttg_memory_view *memory, struct ttg_buffer *buffer)
{
    struct ttg_dram_in_play *list = memory->dram_in_play;
    if (!atomic_exchange(&buffer->ledger.in_play, false))
        return;
    struct ttg_buffer *last = list->items[atomic_fetch_sub(&list->count, 1) - 1];
    last->ledger.play_index = buffer->ledger.play_index;
    list->items[last->ledger.play_index] = last;
}

static int compare_addresses(const void *a, const void *b)
{
    const struct ttg_buffer *const *one = a, *const *other = b;
    return ((*one)->address > (*other)->address) - ((*one)->address < (*other)->address);
}

void ttg_sort_in_play(const struct ttg_memory_view *memory)
{
    struct ttg_dram_in_play *list = memory->dram_in_play;
    const uint32_t count = atomic_load(&list->count);
    qsort(list->items, count, sizeof(struct ttg_buffer *), compare_addresses);
    for (uint32_t i = 0; i < count; i++)
        list->items[i]->ledger.play_index = i;
}
