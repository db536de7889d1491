#include "analysis/timing/spool.h"

#include <stdlib.h>
#include <string.h>

#include "noc/target.h"

enum { MAX_FLAG_BYTES = 32, MAX_TILES = 1024, MAX_PHASES = 4, MAX_SFPU_CYCLES = 1 << 20 };

enum { BURST_HASHES = 61 };
enum { BRIEF_BLOCKS = 6, NAMED_WORK = 48 /* blocks and words; less is not worth a line of its own */ };
static const uint64_t max_work = (uint64_t)1 << 40;

struct ttg_spool *ttg_spool_new(const struct ttg_plan *plan, size_t max_bytes)
{
    struct ttg_spool *spool = calloc(1, sizeof *spool);
    if (!spool)
        return NULL;
    spool->plan = plan;
    spool->budget.bytes_left = max_bytes;
    spool->ops = (struct ttg_table){.key_bytes = sizeof(struct ttg_op), .item_bytes = sizeof(struct ttg_op)};
    spool->words = (struct ttg_table){.key_bytes = 2 * sizeof(uint32_t), .item_bytes = sizeof(struct ttg_spooled_word)};
    spool->zone_names = (struct ttg_table){.key_bytes = TTG_ZONE_NAME_BYTES, .item_bytes = TTG_ZONE_NAME_BYTES};
    return spool;
}

void ttg_spool_free(struct ttg_spool *spool)
{
    if (!spool)
        return;
    for (uint32_t core = 0; core < TTG_MAX_CORES; core++)
        for (uint32_t stream = 0; stream < TTG_STREAMS; stream++)
            free(spool->calls[core][stream].items);
    ttg_table_free(&spool->ops);
    ttg_table_free(&spool->words);
    ttg_table_free(&spool->zone_names);
    free(spool);
}

/* After a failure the call is junk, and nothing will read it. */
static struct ttg_call call_of(struct ttg_spool *spool, const struct ttg_op *op)
{
    uint32_t number = ttg_table_add(&spool->ops, &spool->budget, op);
    if (number >= TTG_MAX_OPS && !spool->budget.fault)
        spool->budget.fault = TTG_TIMING_TOO_LONG;
    return (struct ttg_call){number % TTG_MAX_OPS, 0};
}

static void append(struct ttg_spool *spool, struct ttg_calls *calls, struct ttg_call call)
{
    if (!spool->budget.fault && ttg_make_room(&spool->budget, &calls->items, calls->count, sizeof call))
        calls->items[calls->count++] = call;
}

/* A run of tile operations is timed as a whole. It ignores sites, since builds differ in which loops they unroll. */
static bool forms_runs(const struct ttg_op *op) { return op->kind == TTG_OP_FED_MATH || op->kind == TTG_OP_PACK; }

static bool repeats_last(const struct ttg_spool *spool, const struct ttg_calls *calls, const struct ttg_op *op)
{
    if (calls->count == 0 || calls->items[calls->count - 1].more == TTG_MAX_REPEATS - 1)
        return false;
    const struct ttg_op *last = ttg_spool_op(spool, calls->items[calls->count - 1]);
    return last->kind == op->kind && (forms_runs(op) || last->site == op->site) &&
           memcmp(last->all, op->all, sizeof op->all) == 0;
}

static void add_op(struct ttg_spool *spool, struct ttg_calls *calls, const struct ttg_op *op)
{
    if (repeats_last(spool, calls, op))
        calls->items[calls->count - 1].more++;
    else
        append(spool, calls, call_of(spool, op));
}

static bool is_brief(const struct ttg_op *op)
{
    return op->kind == TTG_OP_OWN_WORK && op->own_work.blocks <= BRIEF_BLOCKS &&
           op->own_work.loads + op->own_work.stores == 0;
}

/* The few blocks of a loop around a tile operation run while its unit works, and do not break the run. */
static void place_brief_work(struct ttg_spool *spool, struct ttg_calls *calls, const struct ttg_op *next)
{
    if (calls->brief_blocks > 0 && !(forms_runs(next) && repeats_last(spool, calls, next))) {
        struct ttg_op work = {.kind = TTG_OP_OWN_WORK, .all = {0}};
        work.own_work.blocks = calls->brief_blocks;
        add_op(spool, calls, &work);
    }
    calls->brief_blocks = 0;
}

static bool fits_l1(const struct ttg_spool *spool, uint64_t bytes)
{
    return bytes <= spool->plan->chip->arch->l1_bytes;
}

static enum ttg_signal signal_of(const struct ttg_request *request, const struct ttg_target *target)
{
    if (ttg_is_word_update(request, target))
        return request->kind == TTG_INCREMENT ? TTG_SIGNAL_ADD : TTG_SIGNAL_STORE;
    bool may_be_flag = request->kind == TTG_WRITE && !target->dram && request->bytes <= MAX_FLAG_BYTES;
    return may_be_flag && !request->origin ? TTG_SIGNAL_UNKNOWN : TTG_SIGNAL_NONE;
}

static bool describe_transfer(const struct ttg_spool *spool, const struct ttg_event *event, struct ttg_transfer_op *op)
{
    const struct ttg_request *request = &event->issue.request;
    const uint32_t burst_bytes = spool->plan->chip->arch->timing->dram_burst_bytes;
    struct ttg_target target;
    if (ttg_target_resolve(spool->plan->chip, event->core, request, &target) != TTG_TARGET_OK ||
        !fits_l1(spool, request->bytes))
        return false;
    op->bytes = request->bytes;
    op->signal = (uint8_t)signal_of(request, &target);
    if (op->signal != TTG_SIGNAL_NONE) {
        op->address = (uint32_t)target.address;
        op->value = request->value;
        op->byte_enables = request->flags & TTG_INLINE ? request->byte_enables : 0xF;
    }
    op->kind = request->kind;
    op->flags = request->flags;
    op->noc = request->noc;
    op->vc = request->vc;
    op->transaction = request->transaction;
    op->stages = (uint8_t)ttg_request_stages(request);
    op->from_accessor = request->origin != 0;
    op->dram = target.dram;
    op->bank = (uint8_t)target.bank;
    if (target.dram && request->kind != TTG_READ && request->bytes < burst_bytes)
        op->burst = (uint8_t)(1 + target.address / burst_bytes % BURST_HASHES);
    op->node_x = (uint8_t)target.physical.x;
    op->node_y = (uint8_t)target.physical.y;
    op->low_x = (uint8_t)target.low.x;
    op->low_y = (uint8_t)target.low.y;
    op->high_x = (uint8_t)target.high.x;
    op->high_y = (uint8_t)target.high.y;
    return true;
}

static struct ttg_spooled_word *word_at(struct ttg_spool *spool, uint32_t core, uint32_t address)
{
    uint32_t number = ttg_table_add(&spool->words, &spool->budget, (const uint32_t[]){core, address});
    return number == TTG_NO_ITEM ? NULL : ttg_table_item(&spool->words, number);
}

static void add_wait(struct ttg_spool *spool, const struct ttg_event *event, const struct ttg_op *op)
{
    struct ttg_calls *calls = &spool->calls[event->core][event->stream];
    struct ttg_spooled_word *word = word_at(spool, event->core, op->word.address);
    if (!word)
        return;
    append(spool, calls, call_of(spool, op));
    word->waited = true;
    word->stream = event->stream;
    word->wanted = op->word.value;
    word->at_least = op->word.at_least;
    word->spare_call = calls->count;
    append(spool, calls, call_of(spool, &(struct ttg_op){.all = {0}}));
    if (!word->updated && !word->overwritten && (!word->at_least || word->wanted > word->initial))
        word->initial = word->logged = word->wanted;
}

/* Kernels often clear a semaphore through a raw pointer, which only a checked build logs. So that every build gets the
 * same estimate, such a store is inferred from what the next update finds, and placed after the wait before it. */
static void note_update(struct ttg_spool *spool, uint32_t core, uint32_t address, uint32_t before, uint32_t after)
{
    struct ttg_spooled_word *word = word_at(spool, core, address);
    if (!word)
        return;
    if (!word->updated && (!word->waited || (word->at_least && before >= word->wanted))) {
        word->initial = before;
    } else if (word->waited && before != word->logged) {
        struct ttg_op store = {.kind = TTG_OP_WORD_STORE, .all = {0}};
        store.word.address = address;
        store.word.value = before;
        spool->calls[core][word->stream].items[word->spare_call] = call_of(spool, &store);
    }
    word->logged = after;
    word->updated = true;
    word->waited = false;
}

static void note_short_write(struct ttg_spool *spool, const struct ttg_transfer_op *transfer)
{
    for (uint32_t y = transfer->low_y; y <= transfer->high_y; y++) {
        for (uint32_t x = transfer->low_x; x <= transfer->high_x; x++) {
            struct ttg_spooled_word *word =
                word_at(spool, ttg_core_index(spool->plan->chip, (struct ttg_xy){x, y}), transfer->address);
            if (word)
                word->overwritten = true;
        }
    }
}

static uint32_t zone_number(struct ttg_spool *spool, const struct ttg_event *event)
{
    char name[TTG_ZONE_NAME_BYTES] = {0};
    for (size_t i = 0; i < sizeof name && event->zone[i]; i++)
        name[i] = (char)(event->zone[i] >= ' ' && event->zone[i] <= '~' ? event->zone[i] : '?');
    return ttg_table_add(&spool->zone_names, &spool->budget, name);
}

/* Returns whether the operands are possible. */
static bool copy_operands(struct ttg_spool *spool, const struct ttg_event *event, struct ttg_op *op)
{
    switch (op->kind) {
    case TTG_OP_CB_RESERVE:
    case TTG_OP_CB_PUSH:
    case TTG_OP_CB_WAIT:
    case TTG_OP_CB_POP:
        op->cb.index = event->cb.index;
        op->cb.pages = event->cb.pages;
        return op->cb.index < TTG_MAX_CBS && op->cb.pages <= spool->plan->cores[event->core].cbs[op->cb.index].pages;
    case TTG_OP_TRANSFER:
        return describe_transfer(spool, event, &op->transfer);
    case TTG_OP_BARRIER:
        op->barrier.stages = event->barrier.stages;
        op->barrier.noc = event->barrier.noc;
        op->barrier.transaction = event->barrier.transaction;
        return op->barrier.noc < TTG_NOCS && op->barrier.transaction <= TTG_ANY_TRANSACTION;
    case TTG_OP_WORD_WAIT:
    case TTG_OP_WORD_SET:
        op->word.address = event->word.address;
        op->word.value = event->word.value;
        op->word.at_least = event->word.at_least != 0;
        return true;
    case TTG_OP_FED_MATH:
        op->math.unpacked_bytes = event->feed_bytes;
        return event->stream == TTG_STREAM_UNPACK && fits_l1(spool, event->feed_bytes);
    case TTG_OP_MATH:
        op->kind = event->math.fed && event->stream == TTG_STREAM_MATH ? TTG_OP_FED_MATH : TTG_OP_MATH;
        op->math.kind = event->math.kind;
        op->math.tiles = event->math.tiles;
        op->math.phases = event->math.phases;
        op->math.sfpu_cycles = event->math.sfpu_cycles;
        return op->math.kind < TTG_MATH_KINDS && op->math.tiles - 1 < MAX_TILES && op->math.phases <= MAX_PHASES &&
               (uint64_t)op->math.sfpu_cycles * op->math.tiles <= MAX_SFPU_CYCLES;
    case TTG_OP_OWN_WORK:
        op->own_work = event->own_work;
        op->site = op->own_work.blocks + op->own_work.loads + op->own_work.stores < NAMED_WORK ? 0 : op->site;
        return (op->own_work.blocks | op->own_work.loads | op->own_work.stores) < max_work;
    case TTG_OP_COUNT_CHANGE:
    case TTG_OP_COUNT_WAIT:
        op->count.index = event->count.index;
        op->count.amount = event->count.amount;
        return op->count.index < TTG_TRISC_SEMAPHORES;
    case TTG_OP_PACK:
        op->pack.bytes = event->tiles.bytes * event->tiles.count;
        op->pack.accumulate = event->tiles.accumulate != 0;
        return fits_l1(spool, op->pack.bytes);
    case TTG_OP_MAIL_SEND:
    case TTG_OP_MAIL_RECEIVE:
        op->mailbox = event->mailbox;
        return op->mailbox < TTG_MAILBOXES;
    case TTG_OP_ZONE_BEGIN:
        op->zone = zone_number(spool, event);
        return true;
    default:
        return op->kind != TTG_OP_NOTHING;
    }
}

void ttg_spool_add(struct ttg_spool *spool, const struct ttg_event *event)
{
    static const uint8_t op_kinds[TTG_EVENT_KINDS] = {
        [TTG_EVENT_CB_RESERVE] = TTG_OP_CB_RESERVE,
        [TTG_EVENT_CB_PUSH] = TTG_OP_CB_PUSH,
        [TTG_EVENT_CB_WAIT] = TTG_OP_CB_WAIT,
        [TTG_EVENT_CB_POP] = TTG_OP_CB_POP,
        [TTG_EVENT_ISSUE] = TTG_OP_TRANSFER,
        [TTG_EVENT_BARRIER] = TTG_OP_BARRIER,
        [TTG_EVENT_WORD_WAIT] = TTG_OP_WORD_WAIT,
        [TTG_EVENT_WORD_SET] = TTG_OP_WORD_SET,
        [TTG_EVENT_FEED] = TTG_OP_FED_MATH,
        [TTG_EVENT_MATH] = TTG_OP_MATH,
        [TTG_EVENT_PACK] = TTG_OP_PACK,
        [TTG_EVENT_INIT] = TTG_OP_INIT,
        [TTG_EVENT_OWN_WORK] = TTG_OP_OWN_WORK,
        [TTG_EVENT_DST_ACQUIRE] = TTG_OP_DST_ACQUIRE,
        [TTG_EVENT_DST_COMMIT] = TTG_OP_DST_COMMIT,
        [TTG_EVENT_DST_WAIT] = TTG_OP_DST_WAIT,
        [TTG_EVENT_DST_RELEASE] = TTG_OP_DST_RELEASE,
        [TTG_EVENT_DST_DRAIN] = TTG_OP_DST_DRAIN,
        [TTG_EVENT_COUNT_CHANGE] = TTG_OP_COUNT_CHANGE,
        [TTG_EVENT_COUNT_WAIT] = TTG_OP_COUNT_WAIT,
        [TTG_EVENT_MAIL_SEND] = TTG_OP_MAIL_SEND,
        [TTG_EVENT_MAIL_RECEIVE] = TTG_OP_MAIL_RECEIVE,
        [TTG_EVENT_ZONE_BEGIN] = TTG_OP_ZONE_BEGIN,
        [TTG_EVENT_ZONE_END] = TTG_OP_ZONE_END,
    };
    if (spool->budget.fault)
        return;
    struct ttg_op op = {.kind = op_kinds[event->kind], .site = event->site, .all = {0}};
    if (event->kind == TTG_EVENT_WORD_LAND) {
        if (event->landing.core < spool->plan->chip->cores)
            note_update(spool, event->landing.core, event->landing.address, event->landing.before,
                        event->landing.after);
    } else if (copy_operands(spool, event, &op)) {
        struct ttg_calls *calls = &spool->calls[event->core][event->stream];
        place_brief_work(spool, calls, &op);
        if (op.kind == TTG_OP_WORD_SET)
            note_update(spool, event->core, event->word.address, event->word.before, event->word.value);
        if (op.kind == TTG_OP_TRANSFER && op.transfer.signal == TTG_SIGNAL_UNKNOWN)
            note_short_write(spool, &op.transfer);
        if (op.kind == TTG_OP_WORD_WAIT)
            add_wait(spool, event, &op);
        else if (is_brief(&op))
            calls->brief_blocks = (uint32_t)op.own_work.blocks;
        else
            add_op(spool, calls, &op);
    }
}

void ttg_spool_add_hung_wait(struct ttg_spool *spool, uint32_t core, uint32_t stream, struct ttg_condition wait)
{
    if (wait.kind == TTG_WAIT_CB_PAGES || wait.kind == TTG_WAIT_CB_SPACE) {
        ttg_spool_add(spool, &(struct ttg_event){.kind = wait.kind == TTG_WAIT_CB_PAGES ? TTG_EVENT_CB_WAIT
                                                                                        : TTG_EVENT_CB_RESERVE,
                                                 .stream = (uint8_t)stream,
                                                 .core = (uint16_t)core,
                                                 .site = wait.site,
                                                 .cb = {wait.subject, wait.value, 0}});
    } else if (wait.kind == TTG_WAIT_WORD_EQUALS || wait.kind == TTG_WAIT_WORD_AT_LEAST) {
        struct ttg_op op = {.kind = TTG_OP_WORD_WAIT, .site = wait.site, .all = {0}};
        op.word.address = wait.subject;
        op.word.value = wait.value;
        op.word.at_least = wait.kind == TTG_WAIT_WORD_AT_LEAST;
        if (word_at(spool, core, wait.subject))
            add_op(spool, &spool->calls[core][stream], &op);
    }
}
