/* The time that the processors, the unpackers, the matrix unit, the SFPU and the packers take. */
#include "analysis/timing/machine.h"

enum { TILE_VALUES = 32 * 32, PRODUCT_FLOPS = 2 * 32 * TILE_VALUES, SOURCE_BANKS = 2 };

/* For one tile, at the matrix unit's peak rate. It is 0 for what is not arithmetic there. */
static double arithmetic_cycles(const struct ttg_timing *timing, const struct ttg_op *op)
{
    switch (op->math.kind) {
    case TTG_MATH_MATMUL:
        return op->math.phases * timing->matmul_phase;
    case TTG_MATH_ADD:
    case TTG_MATH_MULTIPLY:
        return op->math.phases * timing->eltwise_phase;
    case TTG_MATH_REDUCE:
        return op->math.phases * timing->reduce_phase;
    default:
        return 0;
    }
}

static double tile_cycles(const struct ttg_timing *timing, const struct ttg_op *op)
{
    switch (op->math.kind) {
    case TTG_MATH_MATMUL:
        return arithmetic_cycles(timing, op) * timing->matmul_stretch;
    case TTG_MATH_COPY:
    case TTG_MATH_TRANSPOSE:
        return timing->move;
    case TTG_MATH_TILIZE:
        return timing->tilize;
    case TTG_MATH_SFPU:
        return op->math.sfpu_cycles;
    default:
        return arithmetic_cycles(timing, op);
    }
}

static double call_cycles(const struct ttg_timing *timing, const struct ttg_op *op)
{
    return timing->math_call + op->math.tiles * tile_cycles(timing, op);
}

static struct ttg_doing count_work(struct ttg_machine *machine, const struct ttg_op *op, uint32_t count)
{
    uint64_t tiles = (uint64_t)op->math.tiles * count;
    double peak = arithmetic_cycles(machine->timing, op);
    machine->matrix_cycles += peak * (double)tiles;
    if (peak > 0 || op->math.kind == TTG_MATH_SFPU)
        machine->timeline->flops += tiles * (op->math.kind == TTG_MATH_MATMUL ? PRODUCT_FLOPS : TILE_VALUES);
    return (struct ttg_doing){op->math.kind == TTG_MATH_SFPU ? TTG_DOING_SFPU : TTG_DOING_MATH, op->site, 0};
}

/* Each call's cost includes one block. Stores drain while the processor goes on, but a load holds it up. */
void ttg_time_own_work(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op, uint32_t count)
{
    const struct ttg_timing *timing = machine->timing;
    const struct ttg_own_work work = op->own_work;
    const double running = (double)(work.blocks - (work.blocks > 0)) * timing->block;
    const double storing = (double)work.stores * timing->l1_store;
    const uint64_t cycles =
        count * ttg_cycles((running > storing ? running : storing) + (double)work.loads * timing->l1_load);
    const uint64_t hidden = cycles < runner->slack ? cycles : runner->slack;
    runner->slack -= hidden;
    ttg_record_until(machine, runner, (struct ttg_doing){op->site ? TTG_DOING_CODE : TTG_DOING_CONTROL, op->site, 0},
                     runner->time + cycles - hidden);
}

void ttg_time_math(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op, uint32_t count)
{
    const uint64_t cycles = ttg_cycles(call_cycles(machine->timing, op));
    ttg_record_until(machine, runner, count_work(machine, op, count), runner->time + count * cycles);
    /* The SFPU takes an instruction from the processor in every cycle. */
    runner->slack = op->math.kind == TTG_MATH_SFPU ? 0 : cycles;
}

void ttg_time_pack(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op, uint32_t count)
{
    const struct ttg_timing *timing = machine->timing;
    double rate = op->pack.accumulate ? timing->pack_accumulate_rate : timing->pack_rate;
    double cycles = timing->pack_tile + op->pack.bytes / rate;
    ttg_record_until(machine, runner, (struct ttg_doing){TTG_DOING_PACK, op->site, 0},
                     runner->time + ttg_cycles(count * cycles));
    runner->slack = ttg_cycles(cycles);
}

/* The unpackers and math form a pipeline through the two banks of the source registers. Math starts one tile behind
 * the unpackers, they can get two tiles ahead of it, and the slower sets the pace. Each stream's waits, which are
 * really spread between the tiles, are recorded in one piece. */
void ttg_time_fed_math(struct ttg_machine *machine, struct ttg_timed_core *core, const struct ttg_op *op,
                       uint32_t count)
{
    const struct ttg_timing *timing = machine->timing;
    struct ttg_runner *unpack = &core->runners[TTG_STREAM_UNPACK], *math = &core->runners[TTG_STREAM_MATH];
    double unpack_call = op->math.unpacked_bytes / timing->unpack_rate;
    double math_call = call_cycles(timing, op);
    uint64_t unpack_all = ttg_cycles(count * unpack_call), unpack_one = ttg_cycles(unpack_call / op->math.tiles);
    uint64_t math_all = ttg_cycles(count * math_call), math_one = ttg_cycles(math_call / op->math.tiles);

    uint64_t math_start = ttg_later(math->time, unpack->time + unpack_one);
    uint64_t unpack_start = ttg_later(unpack->time + SOURCE_BANKS * unpack_one, math_start) - SOURCE_BANKS * unpack_one;
    uint64_t math_end = ttg_later(math_start + math_all, unpack_start + unpack_all + math_one);
    uint64_t lead = SOURCE_BANKS * math_one;
    uint64_t unpack_end = ttg_later(unpack_start + unpack_all + lead, math_end) - lead;
    unpack_end = ttg_later(unpack_end, machine->network.agenda.now);

    struct ttg_doing for_math = {TTG_WAITING_MATH, op->site, 0}, for_unpack = {TTG_WAITING_UNPACK, op->site, 0};
    if (unpack_start > unpack->time) {
        /* What the unpackers do before math is ready hides behind math's earlier work. */
        const uint64_t done = unpack_start + unpack_all;
        ttg_chain_follow(machine, unpack, math->chain);
        ttg_chain_extend(machine, unpack,
                         (struct ttg_chain){.start = math_start < done ? math_start : done,
                                            .site = op->site,
                                            .core = unpack->core,
                                            .stream = unpack->stream,
                                            .activity = TTG_DOING_UNPACK});
    }
    ttg_record_until(machine, unpack, for_math, unpack_start);
    ttg_record_until(machine, unpack, (struct ttg_doing){TTG_DOING_UNPACK, op->site, 0}, unpack_start + unpack_all);

    if (math_start > math->time)
        ttg_chain_follow(machine, math, unpack->chain);
    ttg_record_until(machine, math, for_unpack, math_end - math_all);
    ttg_record_until(machine, math, count_work(machine, op, count), math_end);
    /* Math that the unpackers hold back is not on the critical path. */
    if (math_end > math_start + math_all)
        ttg_chain_follow(machine, math, unpack->chain);

    if (unpack_end > unpack->time)
        ttg_chain_follow(machine, unpack, math->chain);
    ttg_record_until(machine, unpack, for_math, unpack_end);
    unpack->slack = ttg_cycles(unpack_call);
    math->slack = ttg_cycles(math_call);
}
