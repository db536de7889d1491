/* Steps each stream through its calls. Every wait is decided anew, from the simulated state of what it waits on. */
#include <stdlib.h>

#include "analysis/timing/machine.h"

enum { SENT_STAGES = 1 << TTG_WRITES_SENT | 1 << TTG_POSTED_SENT };

static uint64_t now(const struct ttg_machine *machine) { return machine->network.agenda.now; }

static struct ttg_word_state *word_at(struct ttg_machine *machine, uint32_t core, uint32_t address)
{
    uint32_t number = ttg_table_find(&machine->spool->words, (const uint32_t[]){core, address});
    return number == TTG_NO_ITEM ? NULL : &machine->words[number];
}

static bool word_satisfies(const struct ttg_word_state *word, const struct ttg_op *op)
{
    return op->word.at_least ? word->value >= op->word.value : word->value == op->word.value;
}

static bool barrier_is_clear(const struct ttg_runner *runner, const struct ttg_op *op)
{
    for (uint32_t stage = 0; stage < TTG_STAGES; stage++)
        if (op->barrier.stages >> stage & 1 &&
            runner->outstanding[ttg_counter(op->barrier.noc, stage, op->barrier.transaction)] > 0)
            return false;
    return true;
}

static struct ttg_runner *partner_of(struct ttg_machine *machine, const struct ttg_runner *runner)
{
    uint32_t stream = runner->stream == TTG_STREAM_MATH ? TTG_STREAM_UNPACK : TTG_STREAM_MATH;
    return &machine->cores[runner->core].runners[stream];
}

static bool can_proceed(struct ttg_machine *machine, const struct ttg_runner *runner, const struct ttg_op *op)
{
    const struct ttg_timed_core *core = &machine->cores[runner->core];
    switch (op->kind) {
    case TTG_OP_CB_RESERVE:
        return core->cb_pages[op->cb.index] + op->cb.pages <=
               machine->spool->plan->cores[runner->core].cbs[op->cb.index].pages;
    case TTG_OP_CB_WAIT:
        return core->cb_pages[op->cb.index] >= op->cb.pages;
    case TTG_OP_TRANSFER:
        return runner->queued[op->transfer.noc] < machine->timing->queued_commands;
    case TTG_OP_BARRIER:
        return barrier_is_clear(runner, op);
    case TTG_OP_WORD_WAIT: {
        const struct ttg_word_state *word = word_at(machine, runner->core, op->word.address);
        return word->unknown || word_satisfies(word, op);
    }
    case TTG_OP_FED_MATH: {
        /* The second of the two streams to get here does the work of both. */
        const struct ttg_runner *partner = partner_of(machine, runner);
        return !runner->blocked && partner->blocked && ttg_runner_op(machine, partner)->kind == TTG_OP_FED_MATH;
    }
    case TTG_OP_DST_ACQUIRE:
        return core->dst_committed < core->dst_sections;
    case TTG_OP_DST_WAIT:
        return core->dst_committed > 0;
    case TTG_OP_DST_DRAIN:
        return core->dst_committed <= 0;
    case TTG_OP_COUNT_WAIT:
        return op->count.amount <= 0 || core->counts[op->count.index] >= op->count.amount;
    case TTG_OP_MAIL_RECEIVE:
        return core->mail[op->mailbox] > 0;
    default:
        return true;
    }
}

static struct ttg_doing wait_of(const struct ttg_runner *runner, const struct ttg_op *op)
{
    switch (op->kind) {
    case TTG_OP_CB_RESERVE:
        return (struct ttg_doing){TTG_WAITING_CB_SPACE, op->site, op->cb.index};
    case TTG_OP_CB_WAIT:
        return (struct ttg_doing){TTG_WAITING_CB_PAGES, op->site, op->cb.index};
    case TTG_OP_TRANSFER:
        return (struct ttg_doing){TTG_WAITING_NOC, op->site, 0};
    case TTG_OP_BARRIER:
        return (struct ttg_doing){op->barrier.stages == 1 << TTG_READS_LANDED ? TTG_WAITING_READS : TTG_WAITING_WRITES,
                                  op->site, 0};
    case TTG_OP_WORD_WAIT:
        return (struct ttg_doing){TTG_WAITING_SEMAPHORE, op->site, op->word.address};
    case TTG_OP_COUNT_WAIT:
        return (struct ttg_doing){runner->stream == TTG_STREAM_PACK ? TTG_WAITING_MATH : TTG_WAITING_PACK, op->site, 0};
    case TTG_OP_DST_ACQUIRE:
    case TTG_OP_DST_DRAIN:
        return (struct ttg_doing){TTG_WAITING_PACK, op->site, 0};
    case TTG_OP_MAIL_RECEIVE:
        return (struct ttg_doing){TTG_WAITING_MAIL, op->site, 0};
    default:
        return (struct ttg_doing){runner->stream == TTG_STREAM_MATH ? TTG_WAITING_UNPACK : TTG_WAITING_MATH, op->site,
                                  0};
    }
}

static void resume(struct ttg_machine *machine, struct ttg_runner *runner)
{
    runner->blocked = false;
    ttg_agenda_set(&machine->network.agenda, &runner->timer, runner->time);
}

static void end_wait(struct ttg_machine *machine, struct ttg_runner *runner)
{
    ttg_record_until(machine, runner, wait_of(runner, ttg_runner_op(machine, runner)), now(machine));
    runner->admitted = true;
    runner->slack = 0;
    resume(machine, runner);
}

static bool is_due(struct ttg_machine *machine, const struct ttg_runner *runner)
{
    return runner->blocked && can_proceed(machine, runner, ttg_runner_op(machine, runner));
}

/* After the waker has changed the state of its own core. */
static void wake_neighbours(struct ttg_machine *machine, const struct ttg_runner *waker)
{
    for (uint32_t stream = 0; stream < TTG_STREAMS; stream++) {
        struct ttg_runner *runner = &machine->cores[waker->core].runners[stream];
        if (is_due(machine, runner)) {
            ttg_chain_follow(machine, runner, waker->chain);
            end_wait(machine, runner);
        }
    }
}

static void wake_by_packet(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_packet *packet)
{
    if (!is_due(machine, runner))
        return;
    bool reads = packet->op->transfer.kind == TTG_READ;
    ttg_chain_follow(machine, runner, packet->cause);
    ttg_chain_extend(machine, runner,
                     (struct ttg_chain){.start = packet->issued,
                                        .site = packet->op->site,
                                        .core = packet->core,
                                        .stream = (uint8_t)packet->stream,
                                        .activity = reads ? TTG_WAITING_READS : TTG_WAITING_WRITES});
    end_wait(machine, runner);
}

static void count_stages(struct ttg_runner *runner, const struct ttg_transfer_op *transfer, uint32_t stages, int change)
{
    for (stages &= transfer->stages; stages != 0; stages &= stages - 1) {
        uint32_t stage = (uint32_t)__builtin_ctz(stages);
        runner->outstanding[ttg_counter(transfer->noc, stage, transfer->transaction)] += (uint32_t)change;
        runner->outstanding[ttg_counter(transfer->noc, stage, TTG_ANY_TRANSACTION)] += (uint32_t)change;
    }
}

void ttg_packet_departs(struct ttg_network *network, const struct ttg_packet *packet, uint64_t tail_leaves)
{
    struct ttg_machine *machine = (struct ttg_machine *)network;
    struct ttg_runner *runner = &machine->cores[packet->core].runners[packet->stream];
    const struct ttg_transfer_op *transfer = &packet->op->transfer;
    runner->queued[transfer->noc]--;
    if (transfer->stages & SENT_STAGES)
        runner->sent_by[transfer->noc] = ttg_later(runner->sent_by[transfer->noc], tail_leaves);
    count_stages(runner, transfer, SENT_STAGES, -1);
    wake_by_packet(machine, runner, packet);
}

static void apply_signal(struct ttg_word_state *word, const struct ttg_transfer_op *transfer)
{
    uint32_t mask = 0;
    for (uint32_t byte = 0; byte < 4; byte++)
        mask |= transfer->byte_enables >> byte & 1 ? 0xFFU << 8 * byte : 0;
    if (transfer->signal == TTG_SIGNAL_ADD)
        word->value += transfer->value;
    else if (transfer->signal == TTG_SIGNAL_STORE)
        *word = (struct ttg_word_state){(word->value & ~mask) | (transfer->value & mask), false};
    else
        word->unknown = true;
}

void ttg_packet_lands(struct ttg_network *network, const struct ttg_packet *packet, uint32_t core)
{
    struct ttg_machine *machine = (struct ttg_machine *)network;
    const struct ttg_transfer_op *transfer = &packet->op->transfer;
    if (packet->transfer != SIZE_MAX)
        machine->timeline->transfers[packet->transfer].end = now(machine);
    if (transfer->signal == TTG_SIGNAL_NONE)
        return;
    for (uint32_t offset = 0; offset < transfer->bytes; offset += sizeof(uint32_t)) {
        struct ttg_word_state *word = word_at(machine, core, transfer->address + offset);
        if (word)
            apply_signal(word, transfer);
    }
    for (uint32_t stream = 0; stream < TTG_STREAMS; stream++)
        wake_by_packet(machine, &machine->cores[core].runners[stream], packet);
}

void ttg_packet_is_done(struct ttg_network *network, struct ttg_packet *packet)
{
    struct ttg_machine *machine = (struct ttg_machine *)network;
    struct ttg_runner *runner = &machine->cores[packet->core].runners[packet->stream];
    count_stages(runner, &packet->op->transfer, ~(uint32_t)SENT_STAGES, -1);
    wake_by_packet(machine, runner, packet);
    ttg_chain_drop(machine, packet->cause);
    ttg_pool_give(&network->packets, packet);
}

static void spend(struct ttg_machine *machine, struct ttg_runner *runner, enum ttg_activity activity, uint32_t site,
                  uint32_t cycles)
{
    ttg_record_until(machine, runner, (struct ttg_doing){activity, site, 0}, runner->time + cycles);
}

static void send_packet(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op, uint32_t bytes)
{
    struct ttg_packet *packet = ttg_pool_take(&machine->network.packets, &machine->budget);
    if (!packet)
        return;
    *packet = (struct ttg_packet){.core = runner->core,
                                  .stream = runner->stream,
                                  .bytes = bytes,
                                  .op = op,
                                  .issued = runner->time,
                                  .cause = ttg_chain_hold(runner->chain),
                                  .transfer = runner->transfer};
    runner->queued[op->transfer.noc]++;
    count_stages(runner, &op->transfer, UINT32_MAX, 1);
    (op->transfer.flags & TTG_MULTICAST ? ttg_multicast_send : ttg_unicast_send)(&machine->network, packet);
}

/* Software cuts a transfer into packets. Each is set up, and then sent. Returns whether the last has been. */
static bool step_transfer(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op)
{
    const struct ttg_timing *timing = machine->timing;
    const struct ttg_transfer_op *transfer = &op->transfer;
    runner->issuing = !runner->issuing;
    if (runner->issuing) {
        uint32_t cycles = transfer->kind == TTG_READ ? timing->issue_read : timing->issue_write;
        if (runner->bytes_issued == 0) {
            ttg_record_transfer(machine, runner, op);
            cycles += transfer->from_accessor ? timing->page_address : 0;
        }
        spend(machine, runner, TTG_DOING_ISSUE, op->site, cycles);
        return false;
    }
    uint32_t left = transfer->bytes - runner->bytes_issued, most = machine->network.chip->arch->max_packet_bytes;
    send_packet(machine, runner, op, left < most ? left : most);
    runner->bytes_issued = left > most ? runner->bytes_issued + most : 0;
    return left <= most;
}

static void finish_call(struct ttg_runner *runner)
{
    runner->call++;
    runner->repeats_done = 0;
}

static uint32_t repeats_left(const struct ttg_runner *runner) { return runner->call->more + 1U - runner->repeats_done; }

/* Returns how many repeats the two streams have done together. */
static uint32_t run_fed_math(struct ttg_machine *machine, struct ttg_runner *runner)
{
    struct ttg_timed_core *core = &machine->cores[runner->core];
    struct ttg_runner *partner = partner_of(machine, runner);
    struct ttg_op op = *ttg_runner_op(machine, &core->runners[TTG_STREAM_MATH]);
    op.math.unpacked_bytes = ttg_runner_op(machine, &core->runners[TTG_STREAM_UNPACK])->math.unpacked_bytes;
    const uint32_t count = repeats_left(runner) < repeats_left(partner) ? repeats_left(runner) : repeats_left(partner);
    ttg_time_fed_math(machine, core, &op, count);
    partner->repeats_done += count;
    if (repeats_left(partner) == 0)
        finish_call(partner);
    resume(machine, partner);
    return count;
}

/* A call that takes a few cycles, and perhaps changes what the core's other streams wait for. */
static void run_control(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op)
{
    struct ttg_timed_core *core = &machine->cores[runner->core];
    uint32_t cycles = machine->timing->call;
    bool wakes = true;
    switch (op->kind) {
    case TTG_OP_CB_PUSH:
    case TTG_OP_CB_POP:
        core->cb_pages[op->cb.index] += op->kind == TTG_OP_CB_PUSH ? op->cb.pages : -(int64_t)op->cb.pages;
        ttg_record_cb_level(machine, runner->core, op->cb.index);
        break;
    case TTG_OP_WORD_STORE:
    case TTG_OP_WORD_SET:
        *word_at(machine, runner->core, op->word.address) = (struct ttg_word_state){op->word.value, false};
        cycles = op->kind == TTG_OP_WORD_SET ? cycles : 0;
        break;
    case TTG_OP_DST_COMMIT:
    case TTG_OP_DST_RELEASE:
        core->dst_committed += op->kind == TTG_OP_DST_COMMIT ? 1 : -1;
        cycles = machine->timing->dst_handshake;
        break;
    case TTG_OP_COUNT_CHANGE:
        core->counts[op->count.index] += op->count.amount;
        break;
    case TTG_OP_MAIL_SEND:
    case TTG_OP_MAIL_RECEIVE:
        core->mail[op->mailbox] += op->kind == TTG_OP_MAIL_SEND ? 1 : -1;
        break;
    default:
        wakes = false;
    }
    if (wakes)
        wake_neighbours(machine, runner);
    spend(machine, runner, TTG_DOING_CONTROL, op->site, cycles);
}

static void finish_word_wait(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op)
{
    struct ttg_word_state *word = word_at(machine, runner->core, op->word.address);
    if (word->unknown)
        *word = (struct ttg_word_state){op->word.value, false};
}

/* Returns how many of the call's repeats it has done. */
static uint32_t run_op(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op)
{
    uint32_t all = runner->call->more + 1U;
    switch (op->kind) {
    case TTG_OP_NOTHING:
    case TTG_OP_DST_ACQUIRE:
    case TTG_OP_DST_WAIT:
    case TTG_OP_DST_DRAIN:
        return all;
    case TTG_OP_TRANSFER:
        return step_transfer(machine, runner, op);
    case TTG_OP_FED_MATH:
        return run_fed_math(machine, runner);
    case TTG_OP_MATH:
        ttg_time_math(machine, runner, op, all);
        return all;
    case TTG_OP_PACK:
        ttg_time_pack(machine, runner, op, all);
        return all;
    case TTG_OP_OWN_WORK:
        ttg_time_own_work(machine, runner, op, all);
        return all;
    case TTG_OP_INIT:
        spend(machine, runner, TTG_DOING_CONTROL, op->site, all * machine->timing->init);
        return all;
    case TTG_OP_ZONE_BEGIN:
    case TTG_OP_ZONE_END:
        ttg_record_zone(machine, runner, op);
        return 1;
    case TTG_OP_BARRIER:
        if (op->barrier.stages & SENT_STAGES)
            ttg_record_until(machine, runner, wait_of(runner, op), runner->sent_by[op->barrier.noc]);
        break;
    case TTG_OP_WORD_WAIT:
        finish_word_wait(machine, runner, op);
        break;
    default:
        break;
    }
    run_control(machine, runner, op);
    return 1;
}

/* Whether the call neither sees nor changes anything outside its stream. */
static bool is_private(const struct ttg_op *op)
{
    const uint32_t kinds = 1 << TTG_OP_NOTHING | 1 << TTG_OP_MATH | 1 << TTG_OP_PACK | 1 << TTG_OP_INIT |
                           1 << TTG_OP_OWN_WORK | 1 << TTG_OP_ZONE_BEGIN | 1 << TTG_OP_ZONE_END;
    return kinds >> op->kind & 1;
}

static void run_stream(void *context, struct ttg_timer *timer)
{
    struct ttg_machine *machine = context;
    struct ttg_runner *runner = (struct ttg_runner *)timer;
    while (runner->call != runner->end) {
        const struct ttg_op *op = ttg_runner_op(machine, runner);
        if (runner->time > now(machine) && !is_private(op)) {
            resume(machine, runner);
            return;
        }
        if (!runner->admitted && !can_proceed(machine, runner, op)) {
            runner->blocked = true;
            return;
        }
        runner->admitted = false;
        runner->repeats_done += run_op(machine, runner, op);
        if (runner->repeats_done > runner->call->more)
            finish_call(runner);
    }
}

static void start_core(struct ttg_machine *machine, uint32_t core)
{
    const struct ttg_plan *plan = machine->spool->plan;
    if (ttg_runs(plan, core, TTG_COMPUTE))
        machine->cores[core].dst_sections =
            plan->kernels[plan->cores[core].kernels[TTG_COMPUTE]].compute.full_sync ? 1 : 2;
    for (uint32_t stream = 0; stream < TTG_STREAMS; stream++) {
        if (!ttg_runs(plan, core, ttg_stream_processor(stream)))
            continue;
        const struct ttg_calls *calls = &machine->spool->calls[core][stream];
        struct ttg_runner *runner = &machine->cores[core].runners[stream];
        runner->timer.fire = run_stream;
        runner->core = (uint16_t)core;
        runner->stream = (uint8_t)stream;
        runner->call = calls->items;
        runner->end = calls->count ? calls->items + calls->count : calls->items;
        runner->track = &machine->timeline->tracks[core][stream];
        runner->track->runs = true;
        spend(machine, runner, TTG_DOING_CONTROL, 0, machine->timing->kernel_start);
        resume(machine, runner);
    }
}

/* The program did end, so something that the log does not show ended a wait: most likely a store to a semaphore. */
static bool end_unexplained_wait(struct ttg_machine *machine)
{
    struct ttg_runner *chosen = NULL;
    uint64_t best = UINT64_MAX;
    for (uint32_t i = 0; i < machine->network.chip->cores * TTG_STREAMS; i++) {
        struct ttg_runner *runner = &machine->cores[i / TTG_STREAMS].runners[i % TTG_STREAMS];
        uint32_t kind = runner->blocked ? ttg_runner_op(machine, runner)->kind : TTG_OP_NOTHING;
        uint64_t rank = runner->time + (kind == TTG_OP_WORD_WAIT ? 0 : UINT64_MAX / 2);
        if (runner->blocked && kind != TTG_OP_FED_MATH && rank < best) {
            chosen = runner;
            best = rank;
        }
    }
    if (!chosen)
        return false;
    machine->timeline->unexplained_waits++;
    ttg_chain_extend(machine, chosen,
                     (struct ttg_chain){.start = chosen->time,
                                        .site = ttg_runner_op(machine, chosen)->site,
                                        .core = chosen->core,
                                        .stream = chosen->stream,
                                        .activity = (uint8_t)wait_of(chosen, ttg_runner_op(machine, chosen)).activity});
    end_wait(machine, chosen);
    return true;
}

static void run_machine(struct ttg_machine *machine)
{
    const _Atomic bool *cancelled = machine->options.cancelled;
    while (!machine->budget.fault) {
        if (cancelled && atomic_load_explicit(cancelled, memory_order_relaxed))
            machine->budget.fault = TTG_TIMING_CANCELLED;
        if (ttg_agenda_advance(&machine->network.agenda, machine) > 0 || ttg_multicast_break_chains(&machine->network))
            continue;
        if (machine->options.ended_early || !end_unexplained_wait(machine))
            break;
    }
    /* Waits that never end go on a little past the last thing that happens, so that each can be seen. */
    uint64_t end = now(machine) + now(machine) / 16 + 1;
    for (uint32_t i = 0; i < machine->network.chip->cores * TTG_STREAMS; i++) {
        struct ttg_runner *runner = &machine->cores[i / TTG_STREAMS].runners[i % TTG_STREAMS];
        if (runner->blocked)
            ttg_record_until(machine, runner, wait_of(runner, ttg_runner_op(machine, runner)), end);
    }
}

enum ttg_timing_fault ttg_replay(const struct ttg_spool *spool, struct ttg_replay_options options,
                                 struct ttg_timeline **timeline)
{
    const struct ttg_chip *chip = spool->plan->chip;
    if (spool->budget.fault)
        return spool->budget.fault;
    struct ttg_machine *machine = calloc(1, sizeof *machine + chip->cores * sizeof machine->cores[0]);
    if (!machine)
        return TTG_TIMING_NO_MEMORY;
    machine->spool = spool;
    machine->timing = chip->arch->timing;
    machine->options = options;
    machine->budget = spool->budget;
    machine->chains.item_bytes = sizeof(struct ttg_chain);
    ttg_network_init(&machine->network, chip, &machine->budget);
    machine->timeline = ttg_budget_alloc(&machine->budget, sizeof *machine->timeline);
    machine->words = ttg_budget_alloc(&machine->budget, (spool->words.count + 1) * sizeof *machine->words);
    if (machine->timeline && machine->words) {
        for (uint32_t i = 0; i < spool->words.count; i++)
            machine->words[i].value = ((const struct ttg_spooled_word *)ttg_table_item(&spool->words, i))->initial;
        for (uint32_t core = 0; core < chip->cores; core++)
            start_core(machine, core);
        run_machine(machine);
        ttg_record_end(machine);
    }
    enum ttg_timing_fault fault = machine->budget.fault;
    if (fault)
        ttg_timeline_free(machine->timeline);
    else
        *timeline = machine->timeline;
    ttg_network_free(&machine->network);
    ttg_pool_free(&machine->chains);
    free(machine->words);
    free(machine);
    return fault;
}
