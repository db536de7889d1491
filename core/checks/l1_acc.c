#include "core/checks/l1_acc.h"

#include "core/compute/buffer_checks.h"
#include "core/compute/dst_storage.h"
#include "core/compute/habits.h"

static uint32_t record_from(uint32_t address)
{
    const uint32_t index = (address + TTG_PACK_SPACING - 1) / TTG_PACK_SPACING;
    return index < TTG_PACK_RECORDS ? index : TTG_PACK_RECORDS;
}

void ttg_l1_acc_note_read(struct ttg_engine *engine, uint32_t address, uint32_t bytes)
{
    const struct ttg_watch_state *watch = &engine->watch;
    struct ttg_pack_record *records = engine->storage.watch.records;
    const uint32_t first = record_from(address), end = record_from(address + bytes);
    for (uint32_t i = first > watch->first_sum ? first : watch->first_sum; i < end && i < watch->end_of_sums; i++)
        records[i].unread_sum = records[i].unread_term = false;
}

/* What such a tile is packed onto, or over, no longer matters, and nothing need read the result. */
static bool only_masks(struct ttg_engine *engine, uint32_t slot)
{
    const struct ttg_tile *tile = ttg_dst_contents(engine, slot);
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        if (!ttg_habit_masks_with_a_large_number(tile->values[i]))
            return false;
    return true;
}

static void check_addend(struct ttg_engine *engine, const struct ttg_pack *pack, const struct ttg_pack_record *record,
                         uint32_t site)
{
    const struct ttg_cb_config *config = &engine->thread->cbs[pack->cb];
    if ((record->site && record->format % 16 == pack->settings.format % 16) ||
        ttg_habit_accumulates_onto_given_values(config, record->site, ttg_filled_by_others(engine, pack->cb)) ||
        (!record->site && only_masks(engine, pack->slot)))
        return;
    const uint32_t page = (pack->address - config->address) / config->page_bytes;
    if (record->site)
        ttg_report(engine->thread, TTG_ERROR, (struct ttg_blame){TTG_L1_ACC_MISUSE, site, record->site},
                   "{0} accumulates %s values into page %u of CB %u, which {1} last wrote as %s. Keep every term of a "
                   "sum in one format.",
                   ttg_format_info(pack->settings.format)->metal_name, page, pack->cb,
                   ttg_format_info(record->format)->metal_name);
    else
        ttg_report(engine->thread, TTG_ERROR,
                   (struct ttg_blame){TTG_L1_ACC_MISUSE, site, engine->packer.accumulate_site},
                   "{0} accumulates into page %u of CB %u, which has not been written in this program. Accumulation "
                   "went on at {1}. Pack the first block with it off.",
                   page, pack->cb);
}

static void check_lost_sum(struct ttg_engine *engine, uint32_t cb, bool pushed, struct ttg_blame blame)
{
    if (!pushed || !ttg_habit_leaves_a_sum_to_the_writer(&engine->cbs[cb], ttg_drained_by_others(engine, cb)))
        ttg_report(engine->thread, pushed ? TTG_WARNING : TTG_ERROR, blame,
                   "{0} packs into CB %u with L1 accumulation off, over a sum from {1} that nothing has read. Its "
                   "terms are lost. Keep accumulation on for every block after the first.",
                   cb);
}

static void report_lost_term(struct ttg_engine *engine, struct ttg_lost_term lost)
{
    ttg_report(engine->thread, TTG_WARNING, (struct ttg_blame){TTG_L1_ACC_MISUSE, lost.site, lost.earlier_site},
               "{0} packs into CB %u with L1 accumulation off, over a tile from {1} that has been neither pushed nor "
               "read. If that is a term of the sum, it is lost. Keep accumulation on for every block after the first.",
               lost.cb);
}

/* A tile is taken for a term if the kernel accumulates, now or later, or if a loop packs one product over another. A
 * kernel that takes a buffer's pointer may have read the page in other ways. */
static void check_lost_term(struct ttg_engine *engine, const struct ttg_pack_record *old,
                            const struct ttg_pack_record *next)
{
    const struct ttg_lost_term lost = {next->site, old->site, next->cb};
    if (old->cb != next->cb || old->pushed != next->pushed || engine->thread->cb_windows[next->cb].pointer_taken)
        return;
    if (engine->packer.switches_accumulation || (old->product && next->product && old->site == next->site))
        report_lost_term(engine, lost);
    else if (engine->watch.lost_term.site == 0)
        engine->watch.lost_term = lost;
}

void ttg_l1_acc_note_pack(struct ttg_engine *engine, const struct ttg_pack *pack, uint32_t address, uint32_t bytes,
                          uint32_t site)
{
    const uint32_t end = record_from(address + bytes);
    const bool accumulate = pack->settings.accumulate;
    const bool term = !accumulate && !pack->face_rows && !engine->thread->launch->stock;
    const uint32_t pushed = atomic_load(&engine->thread->view.block->cbs[pack->cb].pushed);
    struct ttg_watch_state *watch = &engine->watch;
    struct ttg_pack_record *records = engine->storage.watch.records;
    const bool sum = accumulate && !only_masks(engine, pack->slot);
    const struct ttg_pack_record next = {site, pushed, (uint8_t)pack->settings.format,        (uint8_t)pack->cb,
                                         sum,  term,   watch->product_slots >> pack->slot & 1};
    if (accumulate && watch->lost_term.site != 0 && watch->lost_term.cb == pack->cb) {
        report_lost_term(engine, watch->lost_term);
        watch->lost_term.site = 0;
    }
    for (; watch->records_used < end; watch->records_used++)
        records[watch->records_used] = (struct ttg_pack_record){0};
    for (uint32_t i = record_from(address); i < end; i++) {
        if (accumulate)
            check_addend(engine, pack, &records[i], site);
        else if (records[i].unread_sum && !only_masks(engine, pack->slot))
            check_lost_sum(engine, pack->cb, records[i].pushed != pushed,
                           (struct ttg_blame){TTG_L1_ACC_MISUSE, site, records[i].site});
        else if (term && records[i].unread_term)
            check_lost_term(engine, &records[i], &next);
        records[i] = next;
    }
    if ((accumulate || term) && record_from(address) < watch->first_sum)
        watch->first_sum = record_from(address);
    if ((accumulate || term) && end > watch->end_of_sums)
        watch->end_of_sums = end;
}
