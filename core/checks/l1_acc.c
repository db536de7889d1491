#include "core/checks/l1_acc.h"

#include <string.h>

#include "core/compute/buffers.h"

/* A mark stands for the byte at a multiple of SPACING. Even the smallest tile covers one. */
enum { SPACING = 512, MARKS = (2 << 20) / SPACING };

static struct mark {
    uint32_t site;   /* of the last pack; 0 if there was none */
    uint32_t pushed; /* pages of its CB by then */
    uint8_t format;
    bool unread_sum;
} marks[MARKS];

static uint32_t marks_used;
static struct {
    uint32_t first, end;
} sums; /* the marks outside hold none */

void ttg_l1_acc_reset(void)
{
    memset(marks, 0, marks_used * sizeof marks[0]);
    marks_used = 0;
    sums.first = MARKS;
    sums.end = 0;
}

static uint32_t mark_from(uint32_t address)
{
    const uint32_t index = (address + SPACING - 1) / SPACING;
    return index < MARKS ? index : MARKS;
}

void ttg_l1_acc_note_read(uint32_t address, uint32_t bytes)
{
    const uint32_t first = mark_from(address), end = mark_from(address + bytes);
    for (uint32_t i = first > sums.first ? first : sums.first; i < end && i < sums.end; i++)
        marks[i].unread_sum = false;
}

static void check_addend(struct ttg_engine *engine, const struct ttg_pack *pack, const struct mark *mark, uint32_t site)
{
    const struct ttg_cb_config *config = &engine->thread->cbs[pack->cb];
    const bool suits = mark->site ? mark->format % 16 == pack->settings.format % 16 : config->on_tensor;
    if (suits || ttg_filled_by_others(engine, pack->cb))
        return;
    const uint32_t page = (pack->address - config->address) / config->page_bytes;
    if (mark->site)
        ttg_report(engine->thread, TTG_ERROR, (struct ttg_blame){TTG_L1_ACC_MISUSE, site, mark->site},
                   "{0} accumulates %s values into page %u of CB %u, which {1} last wrote as %s. Keep every term of a "
                   "sum in one format.",
                   ttg_format_info(pack->settings.format)->metal_name, page, pack->cb,
                   ttg_format_info(mark->format)->metal_name);
    else
        ttg_report(engine->thread, TTG_ERROR, (struct ttg_blame){TTG_L1_ACC_MISUSE, site, pack->accumulate_site},
                   "{0} accumulates into page %u of CB %u, which has not been written in this program. Accumulation "
                   "went on at {1}. Pack the first block with it off.",
                   page, pack->cb);
}

/* Whether another thread has taken a sum is not known here, so one that was pushed counts only if compute drains it. */
static void check_lost_sum(struct ttg_engine *engine, uint32_t cb, bool pushed, struct ttg_blame blame)
{
    if (!pushed || (engine->cbs[cb].consumes && !ttg_drained_by_others(engine, cb)))
        ttg_report(engine->thread, pushed ? TTG_WARNING : TTG_ERROR, blame,
                   "{0} packs into CB %u with L1 accumulation off, over a sum from {1} that nothing has read. Its "
                   "terms are lost. Keep accumulation on for every block after the first.",
                   cb);
}

void ttg_l1_acc_note_pack(struct ttg_engine *engine, const struct ttg_pack *pack, uint32_t address, uint32_t bytes,
                          uint32_t site)
{
    const uint32_t end = mark_from(address + bytes);
    const bool accumulate = pack->settings.accumulate;
    const uint32_t pushed = atomic_load(&engine->thread->view.block->cbs[pack->cb].pushed);
    for (uint32_t i = mark_from(address); i < end; i++) {
        if (accumulate)
            check_addend(engine, pack, &marks[i], site);
        else if (marks[i].unread_sum)
            check_lost_sum(engine, pack->cb, marks[i].pushed != pushed,
                           (struct ttg_blame){TTG_L1_ACC_MISUSE, site, marks[i].site});
        marks[i] = (struct mark){site, pushed, (uint8_t)pack->settings.format, accumulate};
    }
    if (accumulate && mark_from(address) < sums.first)
        sums.first = mark_from(address);
    if (accumulate && end > sums.end)
        sums.end = end;
    if (end > marks_used)
        marks_used = end;
}
