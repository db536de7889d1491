#include "daemon/memory/written.h"

#include <string.h>

#include "plan/tensor_pages.h"
#include "proto/wire/addresses.h"

/* A buffer starts as zeros. */
static bool has_changed(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    for (uint32_t core = 0; core < memory->chip->cores; core++)
        if (ttg_has_bank(&buffer->map, core) &&
            !ttg_all_defined(memory->l1.base + ttg_l1_offset(memory->chip, core) + buffer->address, buffer->bank_bytes))
            return true;
    return false;
}

/* The first page that has a defined byte, or with `blank` the first that has none; else the number of pages. */
static uint32_t first_page(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer, bool blank)
{
    uint32_t page = 0;
    for (; page < ttg_page_count(&buffer->map); page++) {
        const struct ttg_page_place place = ttg_page_place(memory->chip, &buffer->map, page);
        const uint8_t *marks = ttg_bank_marks(memory->chip, &memory->view, buffer, place.bank) + place.offset;
        if ((memchr(marks, TTG_DEFINED, buffer->map.page_bytes) == NULL) == blank)
            break;
    }
    return page;
}

bool ttg_buffer_is_written(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    if (atomic_load(&buffer->ledger.marked))
        return first_page(memory, buffer, false) < ttg_page_count(&buffer->map);
    return buffer->ledger.written || (!ttg_in_dram(buffer) && has_changed(memory, buffer));
}

uint32_t ttg_buffer_first_gap(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    if (atomic_load(&buffer->ledger.marked))
        return first_page(memory, buffer, true);
    return ttg_buffer_is_written(memory, buffer) ? ttg_page_count(&buffer->map) : 0;
}

void ttg_buffer_note_run(struct ttg_buffer *buffer, const Ttg__Run *run, bool seen, bool watched)
{
    struct ttg_ledger *ledger = &buffer->ledger;
    const bool unwatched = !ttg_in_dram(buffer) && !watched;
    ledger->revision += seen || unwatched;
    ledger->written =
        ledger->written || seen || (unwatched && ttg_run_is_given(run, buffer->address, buffer->bank_bytes));
}
