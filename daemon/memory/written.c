#include "daemon/memory/written.h"

#include <string.h>

#include "plan/tensor_pages.h"

/* A buffer starts as zeros. */
static bool has_changed(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    for (uint32_t core = 0; core < memory->chip->cores; core++)
        if (ttg_has_bank(&buffer->map, core) &&
            !ttg_all_defined(memory->l1.base + ttg_l1_offset(memory->chip, core) + buffer->address, buffer->bank_bytes))
            return true;
    return false;
}

static bool is_all_marked(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    for (uint32_t page = 0; page < ttg_page_count(&buffer->map); page++) {
        const struct ttg_page_place place = ttg_page_place(memory->chip, &buffer->map, page);
        const uint8_t *marks = ttg_bank_marks(memory->chip, &memory->view, buffer, place.bank) + place.offset;
        if (memchr(marks, TTG_DEFINED, buffer->map.page_bytes))
            return false;
    }
    return true;
}

bool ttg_buffer_is_written(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    if (atomic_load(&buffer->ledger.marked))
        return !is_all_marked(memory, buffer);
    return buffer->ledger.written || (!ttg_in_dram(buffer) && has_changed(memory, buffer));
}
