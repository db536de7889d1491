/* Runs a program's steps. It is compiled once for each instruction set (chip/math/variant.h). */
#include "chip/math/variant.h"
#include "chip/vector_unit/program.h"

#ifdef HAS_TUNED_CODE
#include "chip/vector_unit/quick_mad.h"
#endif

/* Neighbouring columns of DST. The even one is the low half. */
typedef uint64_t column_pair __attribute__((may_alias));

struct operands {
    uint32_t *restrict out;
    const uint32_t *restrict a, *restrict b, *restrict c;
};

INLINE struct operands operands_of(struct ttg_vu_vector *cells, const struct ttg_vu_task *task)
{
    return (struct operands){cells[task->out].lanes, cells[task->a].lanes, cells[task->b].lanes, cells[task->c].lanes};
}

INLINE void lanewise(enum ttg_vu_operation operation, struct operands v)
{
    TTG_LANE_BY_LANE
    for (size_t i = 0; i < TTG_VU_LANES; i++)
        v.out[i] = ttg_vu_lane(operation, v.a[i], v.b[i], v.c[i]);
}

__attribute__((noinline)) static void any_mad(struct operands v, enum ttg_mad_kind kind)
{
    TTG_LANE_BY_LANE
    for (size_t i = 0; i < TTG_VU_LANES; i++)
        v.out[i] = ttg_mad(v.a[i], v.b[i], v.c[i], kind);
}

INLINE void mad(enum ttg_vu_operation operation, struct operands v, enum ttg_mad_kind kind)
{
#ifdef HAS_TUNED_CODE
    const bool blackhole = kind == TTG_MAD_BLACKHOLE;
    if (operation == TTG_VU_PRODUCT ? quick_product(v.out, v.a, v.b)
        : operation == TTG_VU_SUM   ? quick_sum(v.out, v.a, v.b, v.c, blackhole)
                                    : quick_mad(v.out, v.a, v.b, v.c, blackhole))
        return;
#else
    (void)operation;
#endif
    any_mad(v, kind);
}

INLINE void mads(enum ttg_vu_operation operation, struct ttg_vu_machine *machine, const struct ttg_vu_task *task,
                 const struct ttg_vu_task *end)
{
    if (machine->kind == TTG_MAD_BLACKHOLE)
        for (; task < end; task++)
            mad(operation, operands_of(machine->cells, task), TTG_MAD_BLACKHOLE);
    else
        for (; task < end; task++)
            mad(operation, operands_of(machine->cells, task), TTG_MAD_WORMHOLE);
}

INLINE void load_columns_of(uint32_t *restrict out, const column_pair *restrict rows, uint32_t shift)
{
    for (size_t i = 0; i < TTG_VU_LANES; i++)
        out[i] = (uint32_t)(rows[i] >> shift);
}

INLINE void store_columns_of(column_pair *restrict rows, uint32_t shift, const uint32_t *restrict values,
                             const uint32_t *restrict mask)
{
    for (size_t i = 0; i < TTG_VU_LANES; i++)
        rows[i] ^= (rows[i] ^ (uint64_t)values[i] << shift) & (uint64_t)mask[i] << shift;
}

INLINE uint32_t column_shift(struct ttg_vu_place place) { return place.address & 2 ? 32 : 0; }

INLINE void fill(enum ttg_vu_operation operation, uint32_t *out, uint32_t immediate)
{
    for (uint32_t i = 0; i < TTG_VU_LANES; i++)
        out[i] = operation == TTG_VU_CONSTANT ? immediate : ttg_vu_mask(immediate >> i & 1);
}

INLINE void advance(struct operands v)
{
    struct ttg_vu_vector state;
    memcpy(&state, v.a, sizeof state);
    for (uint32_t step = 0; step < v.b[0]; step++)
        for (size_t i = 0; i < TTG_VU_LANES; i++)
            state.lanes[i] = ttg_vu_next_random(state.lanes[i]);
    memcpy(v.out, &state, sizeof state);
}

INLINE void rotate(struct operands v)
{
    memcpy(v.out + 1, v.a, (TTG_VU_LANES - 1) * sizeof *v.a);
    for (size_t i = 0; i < TTG_VU_LANES; i += TTG_VU_GROUP)
        v.out[i] = v.a[i + TTG_VU_GROUP - 1];
}

INLINE void gather(struct operands v)
{
    for (size_t group = 0; group < 4; group++) {
        const size_t source = v.c[0] >> 4 * group;
        memcpy(v.out + group * TTG_VU_GROUP, (source & 4 ? v.b : v.a) + source % 4 * TTG_VU_GROUP,
               TTG_VU_GROUP * sizeof *v.out);
    }
}

static void run_step(struct ttg_vu_machine *machine, const struct ttg_vu_place *places, enum ttg_vu_operation operation,
                     const struct ttg_vu_task *task, const struct ttg_vu_task *end)
{
    struct ttg_vu_vector *cells = machine->cells;
    switch (operation) {
#define LANEWISE(name)                                                                                                 \
    case TTG_VU_##name:                                                                                                \
        for (; task < end; task++)                                                                                     \
            lanewise(TTG_VU_##name, operands_of(cells, task));                                                         \
        break;
        TTG_VU_LANEWISE(LANEWISE)
    case TTG_VU_MAD:
        mads(TTG_VU_MAD, machine, task, end);
        break;
    case TTG_VU_SUM:
        mads(TTG_VU_SUM, machine, task, end);
        break;
    case TTG_VU_PRODUCT:
        mads(TTG_VU_PRODUCT, machine, task, end);
        break;
    case TTG_VU_CONSTANT:
        for (; task < end; task++)
            fill(TTG_VU_CONSTANT, cells[task->out].lanes, task->b | (uint32_t)task->c << 16);
        break;
    case TTG_VU_PATTERN:
        for (; task < end; task++)
            fill(TTG_VU_PATTERN, cells[task->out].lanes, task->b | (uint32_t)task->c << 16);
        break;
    case TTG_VU_LOAD:
        for (; task < end; task++)
            load_columns_of(cells[task->out].lanes, (const void *)machine->rows[task->a],
                            column_shift(places[task->a]));
        break;
    case TTG_VU_STORE:
        for (; task < end; task++)
            store_columns_of((void *)machine->rows[task->out], column_shift(places[task->out]), cells[task->a].lanes,
                             cells[task->b].lanes);
        break;
    case TTG_VU_ADVANCE:
        for (; task < end; task++)
            advance(operands_of(cells, task));
        break;
    case TTG_VU_ROTATE:
        for (; task < end; task++)
            rotate(operands_of(cells, task));
        break;
    case TTG_VU_GATHER:
        for (; task < end; task++)
            gather(operands_of(cells, task));
        break;
    case TTG_VU_INPUT:
    case TTG_VU_OPERATIONS:
        break;
    }
}

/* Inlined, its arithmetic could move past a change of the host's mode. */
__attribute__((noinline)) static void run_steps(struct ttg_vu_machine *machine, const struct ttg_vu_program *program)
{
    const struct ttg_vu_task *task = program->tasks;
    for (const struct ttg_vu_step *step = program->steps; step < program->steps + program->step_count; step++) {
        run_step(machine, program->places, step->operation, task, task + step->count);
        task += step->count;
    }
}

void VARIANT(vector_steps)(struct ttg_vu_machine *machine, const struct ttg_vu_program *program)
{
#ifdef HAS_TUNED_CODE
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    run_steps(machine, program);
    _mm_setcsr(mode);
#else
    run_steps(machine, program);
#endif
}
