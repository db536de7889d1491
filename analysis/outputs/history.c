/* Who wrote each page of a tensor last, and whether anything has read it since. */
#include <stdlib.h>

#include "analysis/outputs/outputs.h"
#include "noc/target.h"
#include "plan/in_play.h"
#include "plan/tensor_pages.h"

enum action { READ, WRITE, PACK };

struct access {
    enum action action;
    struct ttg_site site;
    bool dram;
    uint32_t bank;
    uint64_t address;
    uint32_t bytes;
    uint32_t source; /* of a write by transfer */
};

static bool is_swept(const struct ttg_plan *plan, const struct access *access, uint64_t start, uint64_t end)
{
    if (access->dram)
        return true;
    const struct ttg_region *scratch = ttg_plan_scratch_at(plan, access->bank, start);
    return end <= TTG_L1_FIRMWARE_END || (scratch && end <= scratch->address + scratch->bytes) ||
           (start >= plan->chip->arch->l1_first_free && end <= plan->cores[access->bank].cbs_end);
}

static bool note_piece(struct ttg_page_piece piece, const struct access *access, uint32_t done)
{
    struct ttg_ledger *ledger = &piece.buffer->ledger;
    ledger->is_read |= access->action == READ && !(ledger->history && ledger->history[piece.page].writer.offset != 0);
    if (!ledger->history && access->action == READ)
        return true;
    if (!ledger->history && !(ledger->history = calloc(ttg_page_count(&piece.buffer->map), sizeof *ledger->history)))
        return false;
    struct ttg_page_history *page = &ledger->history[piece.page];
    page->consumed = access->action == READ && page->writer.offset != 0;
    page->relayed |= page->consumed;
    if (access->action == READ)
        return true;
    page->writer = access->site;
    page->source = access->source ? access->source + done : 0;
    if (access->action == PACK)
        page->packer = access->site;
    return true;
}

static bool note(const struct ttg_plan *plan, const struct access *access)
{
    const uint32_t limit = access->dram ? plan->chip->arch->dram_bank_bytes : plan->chip->arch->l1_bytes;
    if (access->address > limit || access->bytes > limit - access->address)
        return true; /* the access was refused, or the event is forged */
    bool accounted = true;
    for (uint32_t done = 0; done < access->bytes;) {
        const uint64_t address = access->address + done;
        const struct ttg_page_piece piece =
            ttg_first_piece(plan, access->dram, access->bank, address, access->bytes - done);
        if (piece.buffer && access->action != READ)
            ttg_bring_into_play(plan->memory, piece.buffer);
        if (piece.buffer)
            accounted &= note_piece(piece, access, done);
        else if (piece.stray && access->action != READ)
            accounted &= is_swept(plan, access, address, address + piece.bytes);
        done += piece.bytes;
    }
    return accounted;
}

static bool note_transfer(const struct ttg_plan *plan, const struct ttg_request *request, struct access local)
{
    struct ttg_target target;
    if (ttg_target_resolve(plan->chip, local.bank, request, &target) != TTG_TARGET_OK)
        return true;
    const bool reads = request->kind == TTG_READ, sends = request->kind == TTG_WRITE && !(request->flags & TTG_INLINE);
    local.action = reads ? WRITE : READ;
    local.address = request->local;
    local.bytes = reads || sends ? request->bytes : 0;
    struct access remote = {
        reads ? READ : WRITE,      local.site, target.dram, target.bank, target.address, request->bytes,
        sends ? request->local : 0};
    bool accounted = reads || note(plan, &local);
    for (uint32_t n = 0; n < (target.dram ? 1 : target.cores); n++) {
        if (!target.dram)
            remote.bank = ttg_target_core(plan->chip, &target, n);
        accounted &= note(plan, &remote);
    }
    return (!reads || note(plan, &local)) && accounted;
}

static bool note_tiles(const struct ttg_plan *plan, const struct ttg_event *event, struct access access)
{
    enum { MOST_RUNS = 1024 };
    bool accounted = true;
    access.bytes = event->tiles.bytes;
    for (uint32_t run = 0; run < event->tiles.count && run < MOST_RUNS; run++) {
        access.address = event->tiles.address + (uint64_t)run * event->tiles.stride;
        access.action = READ;
        if (event->kind == TTG_EVENT_UNPACK || event->tiles.accumulate)
            note(plan, &access);
        access.action = PACK;
        if (event->kind == TTG_EVENT_PACK)
            accounted &= note(plan, &access);
    }
    return accounted;
}

static bool see(const struct ttg_plan *plan, const struct ttg_event *event)
{
    struct access access = {.site = ttg_site_of(event->core, ttg_stream_processor(event->stream), event->site),
                            .bank = event->core};
    switch (event->kind) {
    case TTG_EVENT_ISSUE:
        return note_transfer(plan, &event->issue.request, access);
    case TTG_EVENT_UNPACK:
    case TTG_EVENT_PACK:
        return note_tiles(plan, event, access);
    case TTG_EVENT_LOAD:
    case TTG_EVENT_STORE:
        access.action = event->kind == TTG_EVENT_LOAD ? READ : WRITE;
        access.address = event->access.address;
        access.bytes = event->access.bytes;
        return note(plan, &access);
    case TTG_EVENT_WORD_WAIT:
    case TTG_EVENT_WORD_SET:
        access.action = event->kind == TTG_EVENT_WORD_WAIT ? READ : WRITE;
        access.address = event->word.address;
        access.bytes = sizeof event->word.value;
        return note(plan, &access);
    default:
        return true;
    }
}

bool ttg_outputs_see(const struct ttg_plan *plan, const struct ttg_event *events, uint32_t count)
{
    bool accounted = true;
    for (uint32_t i = 0; i < count; i++)
        accounted &= see(plan, &events[i]);
    return accounted;
}
