#include "plan/plan.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

enum { ANY_BANK = TTG_MAX_CORES };

uint32_t ttg_buffers_up_to(const struct ttg_buffers *buffers, uint64_t address)
{
    uint32_t low = 0, high = buffers->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (address < buffers->items[middle]->address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

struct ttg_buffer *ttg_buffer_in_bank(const struct ttg_buffers *buffers, uint32_t bank, uint64_t address)
{
    for (uint32_t i = ttg_buffers_up_to(buffers, address); i-- > 0;) {
        struct ttg_buffer *buffer = buffers->items[i];
        if (address - buffer->address < buffer->bank_bytes && (bank == ANY_BANK || ttg_has_bank(&buffer->map, bank)))
            return buffer;
        if (!buffers->may_overlap)
            break;
    }
    return NULL;
}

struct ttg_buffer *ttg_buffer_at(const struct ttg_buffers *buffers, uint64_t address)
{
    return ttg_buffer_in_bank(buffers, ANY_BANK, address);
}

struct ttg_buffer *ttg_buffer_number(const struct ttg_memory_view *memory, uint32_t index)
{
    const struct ttg_buffers *l1 = &memory->l1_buffers, *dram = &memory->dram_buffers;
    return index < l1->count                 ? l1->items[index]
           : index - l1->count < dram->count ? dram->items[index - l1->count]
                                             : NULL;
}

const struct ttg_buffer *ttg_l1_buffer_at(const struct ttg_plan *plan, uint32_t core, uint64_t address)
{
    return ttg_buffer_in_bank(&plan->memory->l1_buffers, core, address);
}

uint32_t ttg_plan_cb_at(const struct ttg_plan *plan, uint32_t core, uint64_t address)
{
    return ttg_cb_holding(plan->cores[core].cbs, plan->chip->arch->cbs, address);
}

uint32_t ttg_plan_semaphore_at(const struct ttg_plan *plan, uint64_t address)
{
    uint32_t id = 0;
    while (id < TTG_SEMAPHORES && address - ttg_semaphore_address(plan->semaphores, id) >= TTG_L1_SEMAPHORE_STRIDE)
        id++;
    return id;
}

const struct ttg_region *ttg_plan_scratch_at(const struct ttg_plan *plan, uint32_t core, uint64_t address)
{
    const struct ttg_core_plan *own = &plan->cores[core];
    for (const struct ttg_region *region = own->scratch; region < own->scratch + own->scratch_count; region++)
        if (address - region->address < region->bytes)
            return region;
    return NULL;
}

uint32_t ttg_plan_above_cbs(const struct ttg_plan *plan, uint32_t core)
{
    const struct ttg_core_plan *own = &plan->cores[core];
    const struct ttg_buffers *buffers = &plan->memory->l1_buffers;
    uint32_t lowest = plan->chip->arch->l1_bytes;
    for (uint32_t i = 0; i < own->scratch_count; i++)
        if (own->scratch[i].address >= own->cbs_end)
            lowest = MIN(lowest, own->scratch[i].address);
    for (uint32_t i = 0; i < buffers->count && buffers->items[i]->address < lowest; i++)
        if (ttg_has_bank(&buffers->items[i]->map, core))
            lowest = buffers->items[i]->address;
    return lowest;
}

struct ttg_phrase ttg_core_phrase(const struct ttg_plan *plan, uint32_t core)
{
    struct ttg_phrase phrase;
    struct ttg_xy at = ttg_core_logical(plan->chip, core);
    snprintf(phrase.text, sizeof phrase.text, "core (%u,%u)", at.x, at.y);
    return phrase;
}

static struct ttg_phrase buffer_phrase(const struct ttg_plan *plan, const struct ttg_buffer *buffer, uint32_t bank,
                                       uint64_t address, const char *memory)
{
    struct ttg_phrase phrase;
    uint64_t page =
        buffer ? ttg_page_at(plan->chip, &buffer->map, (struct ttg_page_place){bank, address - buffer->address}) : 0;
    if (!buffer)
        snprintf(phrase.text, sizeof phrase.text, "%s address 0x%" PRIx64, memory, address);
    else if (buffer->opaque)
        snprintf(phrase.text, sizeof phrase.text, "byte %" PRIu64 " of tensor %s", address - buffer->address,
                 buffer->name);
    else if (page == TTG_SHARD_FILLER)
        snprintf(phrase.text, sizeof phrase.text, "the unused end of a shard of tensor %s", buffer->name);
    else
        snprintf(phrase.text, sizeof phrase.text, "page %" PRIu64 " of tensor %s", page, buffer->name);
    return phrase;
}

struct ttg_phrase ttg_l1_phrase(const struct ttg_plan *plan, uint32_t core, uint64_t address)
{
    struct ttg_phrase phrase;
    uint32_t semaphore = ttg_plan_semaphore_at(plan, address);
    uint32_t cb = ttg_plan_cb_at(plan, core, address);
    if (semaphore < TTG_SEMAPHORES) {
        snprintf(phrase.text, sizeof phrase.text, "semaphore %u", semaphore);
    } else if (cb < TTG_MAX_CBS) {
        const struct ttg_cb_config *config = &plan->cores[core].cbs[cb];
        snprintf(phrase.text, sizeof phrase.text, "page %" PRIu64 " of CB %u",
                 (address - config->address) / config->page_bytes, cb);
    } else {
        return buffer_phrase(plan, ttg_l1_buffer_at(plan, core, address), core, address, "L1");
    }
    return phrase;
}

struct ttg_phrase ttg_dram_phrase(const struct ttg_plan *plan, uint32_t bank, uint64_t address)
{
    return buffer_phrase(plan, ttg_buffer_at(&plan->memory->dram_buffers, address), bank, address, "DRAM");
}
