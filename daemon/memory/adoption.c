#include "daemon/memory/adoption.h"

#include <errno.h>

#include "daemon/memory/allocator.h"
#include "daemon/memory/descriptions.h"

static struct ttg_buffer *adopted_at(const struct ttg_client_memory *memory, const Ttg__Notes__Place *place)
{
    const struct ttg_buffers *buffers = place->dram ? &memory->view.dram_buffers : &memory->view.l1_buffers;
    struct ttg_buffer *buffer = ttg_buffer_in_bank(buffers, place->bank, place->address);
    return buffer && buffer->adopted && buffer->address == place->address ? buffer : NULL;
}

static bool settle(struct ttg_client_memory *memory, struct ttg_buffer *buffer, uint32_t address,
                   struct ttg_failure *failure)
{
    const struct ttg_arch *arch = memory->chip->arch;
    const bool dram = ttg_in_dram(buffer);
    const uint32_t first = dram ? 0 : TTG_L1_FIRMWARE_END, end = dram ? arch->dram_bank_bytes : arch->l1_bytes;
    const uint32_t alignment = dram ? arch->dram_alignment : TTG_L1_ALIGNMENT;
    const uint64_t bytes = buffer->map.page_bytes > end ? 0 : ttg_bank_bytes(memory->chip, &buffer->map);
    if (bytes == 0 || address % alignment != 0 || address < first || address > end || bytes > end - address)
        return ttg_refuse(failure, TTG_BAD_INPUT,
                          "tensor %s cannot lie at %#x: it must have pages, begin at a multiple of %u, and lie between "
                          "%#x and %#x",
                          buffer->name, address, alignment, first, end);
    buffer->bank_bytes = (uint32_t)bytes;
    const int err = ttg_allocate_among(dram ? &memory->view.dram_buffers : &memory->view.l1_buffers, buffer, address);
    if (err == -ENOSPC)
        return ttg_refuse(failure, TTG_BAD_INPUT, "tensor %s cannot lie at %#x, where it would overlap another",
                          buffer->name, address);
    return err == 0 || ttg_out_of_memory(failure);
}

static bool adopt(struct ttg_client_memory *memory, const Ttg__Notes__Note *note, struct ttg_failure *failure)
{
    if (!note->buffer)
        return ttg_refuse(failure, TTG_BAD_INPUT, "a note describes no buffer");
    struct ttg_buffer *buffer = ttg_buffer_read(memory->chip, note->buffer, ++memory->last_id, failure);
    if (!buffer)
        return false;
    if (!settle(memory, buffer, note->buffer->address, failure)) {
        ttg_buffer_destroy(buffer);
        return false;
    }
    ttg_bring_into_play(&memory->view, buffer);
    buffer->adopted = true;
    buffer->opaque = note->opaque;
    if (note->has_value_format && buffer->format == TTG_NO_FORMAT)
        buffer->value_format = note->value_format;
    if (note->written || note->opaque)
        ttg_memory_note_host_write(memory, buffer, false);
    return true;
}

static void disown_all(struct ttg_client_memory *memory, const struct ttg_buffers *buffers)
{
    for (uint32_t i = buffers->count; i-- > 0;)
        if (buffers->items[i]->adopted)
            ttg_memory_free(memory, buffers->items[i]);
}

bool ttg_memory_take_notes(struct ttg_client_memory *memory, const Ttg__Notes *notes, struct ttg_failure *failure)
{
    struct ttg_buffer *buffer;
    memory->has_raw_data = true;
    memory->view.dram_is_all_noted = false;
    if (notes->anew) {
        disown_all(memory, &memory->view.l1_buffers);
        disown_all(memory, &memory->view.dram_buffers);
        memory->lacks_notes = false;
    }
    for (size_t i = 0; i < notes->n_gone; i++)
        if ((buffer = adopted_at(memory, notes->gone[i])) != NULL)
            ttg_memory_free(memory, buffer);
    for (size_t i = 0; i < notes->n_added; i++) {
        memory->lacks_notes |= ttg_memory_is_full(memory);
        if (!ttg_memory_is_full(memory) && !adopt(memory, notes->added[i], failure))
            return false;
    }
    for (size_t i = 0; i < notes->n_written; i++)
        if ((buffer = adopted_at(memory, notes->written[i])) != NULL)
            ttg_memory_note_host_write(memory, buffer, false);
    memory->view.dram_is_all_noted = notes->complete && !memory->lacks_notes;
    return true;
}
