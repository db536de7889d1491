/* Which results of the matrix unit and of elementwise SFPU functions depend on undefined operands. */
#include <string.h>

#include "core/checks/register_marks.h"
#include "core/compute/habits.h"

#define EXPONENT 0x7F800000U
#define SIGN 0x80000000U

static const struct ttg_tile no_marks;

/* The values of a register with their marks. */
struct operand {
    const struct ttg_tile *values, *marks;
};

static struct operand operand_in(struct ttg_engine *engine, uint32_t reg, const struct ttg_tile *values)
{
    const struct ttg_tile *marks = ttg_marks_computed(engine, reg, engine->thread->site);
    return (struct operand){values, marks ? marks : &no_marks};
}

static bool is_exact_zero(struct operand operand, uint32_t at)
{
    return !operand.marks->bits[at] && !(operand.values->bits[at] & EXPONENT);
}

static bool is_mask(struct operand operand, uint32_t at, float sign)
{
    return !operand.marks->bits[at] && ttg_habit_masks_with_a_large_number(sign * operand.values->values[at]);
}

static uint32_t eltwise_mark(enum ttg_eltwise_op op, struct operand a, struct operand b, uint32_t at)
{
    const uint32_t mark = ttg_either(a.marks->bits[at], b.marks->bits[at]);
    if (!mark || op == TTG_ELTWISE_MUL)
        return is_exact_zero(a, at) || is_exact_zero(b, at) ? TTG_DEFINED : mark;
    return is_mask(a, at, 1) || is_mask(b, at, op == TTG_ELTWISE_SUB ? -1 : 1) ? TTG_DEFINED : mark;
}

static bool sources_are_defined(struct ttg_engine *engine)
{
    return !ttg_marks(engine, TTG_SHADOW_SRCA) && !ttg_marks(engine, TTG_SHADOW_SRCB);
}

void ttg_shadow_eltwise(struct ttg_engine *engine, uint32_t dst, const struct ttg_tile *a, const struct ttg_tile *b,
                        enum ttg_eltwise_op op, bool accumulate)
{
    const uint32_t reg = ttg_shadow_slot(engine, dst);
    if (!accumulate)
        ttg_marks_clear(engine, reg);
    if (ttg_marks(engine, reg))
        ttg_marks_computed(engine, reg, engine->thread->site);
    if (sources_are_defined(engine))
        return;
    const struct operand left = operand_in(engine, TTG_SHADOW_SRCA, a), right = operand_in(engine, TTG_SHADOW_SRCB, b);
    struct ttg_tile *out = ttg_marks_to_write(engine, reg);
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
        out->bits[i] = ttg_either(out->bits[i], eltwise_mark(op, left, right, i));
}

/* ---- Reductions, face by face as chip/math/reduce.c takes them ---- */

/* Pools the lines of one face. Value k of line i is at i * across + k * along. */
static void pool_face(uint32_t *totals, struct operand data, struct operand scaler, uint32_t face, bool rows, bool max)
{
    const uint32_t base = face * TTG_FACE_VALUES, across = rows ? TTG_FACE_SIDE : 1, along = rows ? 1 : TTG_FACE_SIDE;
    for (uint32_t k = 0; k < TTG_FACE_SIDE; k++) {
        for (uint32_t line = 0; line < TTG_FACE_SIDE && !is_exact_zero(scaler, base + k); line++) {
            const uint32_t at = base + line * across + k * along;
            if (max || !is_exact_zero(data, at))
                totals[line] = ttg_either(totals[line], ttg_either(data.marks->bits[at], scaler.marks->bits[base + k]));
        }
    }
}

void ttg_shadow_reduce(struct ttg_engine *engine, uint32_t dst, const struct ttg_tile *data,
                       const struct ttg_tile *scaler, const struct ttg_reduction *reduction)
{
    const uint32_t reg = ttg_shadow_slot(engine, dst);
    if (sources_are_defined(engine) && !ttg_marks(engine, reg))
        return;
    const struct operand values = operand_in(engine, TTG_SHADOW_SRCA, data);
    const struct operand weights = operand_in(engine, TTG_SHADOW_SRCB, scaler);
    uint32_t *out = ttg_marks_to_write(engine, reg)->bits, scratch[TTG_FACE_SIDE] = {0};
    const uint32_t faces = ttg_faces_reduced(reduction), across = ttg_faces_across(reduction);
    const bool rows = reduction->dim == TTG_DIM_ROW;
    for (uint32_t face = 0; face < faces; face++) {
        uint32_t *totals = rows                               ? out + (face - face % across) * TTG_FACE_VALUES
                           : reduction->dim == TTG_DIM_COLUMN ? out + face % across * TTG_FACE_VALUES
                                                              : scratch;
        uint32_t of_face[TTG_FACE_SIDE] = {0};
        pool_face(reduction->as_product ? of_face : totals, values, weights, face, rows, reduction->max);
        for (uint32_t i = 0; rows && i < TTG_FACE_SIDE; i++)
            totals[i * TTG_FACE_SIDE] =
                reduction->as_product ? ttg_either(totals[i * TTG_FACE_SIDE], of_face[i]) : totals[i];
    }
    for (uint32_t i = 0; i < TTG_FACE_SIDE; i++)
        if (!is_exact_zero(weights, (faces - 1) * TTG_FACE_VALUES + i))
            out[0] = ttg_either(out[0], scratch[i]);
}

/* ---- Products ---- */

/* A tile as its 32 rows or columns. Bit k of a mask stands for value k of that line. */
struct factor {
    uint32_t marked[TTG_TILE_SIDE], live[TTG_TILE_SIDE]; /* live: anything but an exact zero */
    uint8_t marks[TTG_TILE_SIDE][TTG_TILE_SIDE];
};

static void read_factor(struct ttg_engine *engine, const struct ttg_source *source, uint32_t index, bool by_rows,
                        struct factor *factor)
{
    struct ttg_tile values;
    engine->math.unpack(&values, source->bytes + (size_t)index * source->stride, source->format->format, TTG_FLOAT32);
    ttg_shadow_unpack(engine, source, index, TTG_SHADOW_SRCA);
    const struct operand operand = operand_in(engine, TTG_SHADOW_SRCA, &values);
    for (uint32_t line = 0; line < TTG_TILE_SIDE; line++) {
        uint32_t marked = 0, live = 0;
        for (uint32_t k = 0; k < TTG_TILE_SIDE; k++) {
            const uint32_t at = by_rows ? ttg_tile_position(line, k) : ttg_tile_position(k, line);
            factor->marks[line][k] = (uint8_t)operand.marks->bits[at];
            marked |= (uint32_t)(operand.marks->bits[at] != TTG_DEFINED) << k;
            live |= (uint32_t)!is_exact_zero(operand, at) << k;
        }
        factor->marked[line] = marked;
        factor->live[line] = live;
    }
}

static void multiply(struct ttg_engine *engine, uint32_t reg, const struct factor *left, const struct factor *right)
{
    struct ttg_tile *out = NULL;
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++) {
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
            const uint32_t terms =
                (left->marked[row] & right->live[column]) | (right->marked[column] & left->live[row]);
            if (terms == 0)
                continue;
            out = out ? out : ttg_marks_to_write(engine, reg);
            const int k = __builtin_ctz(terms);
            uint32_t *mark = &out->bits[ttg_tile_position(row, column)];
            *mark = ttg_either(*mark, ttg_either(left->marks[row][k], right->marks[column][k]));
        }
    }
}

static uint32_t marked_tiles(const struct ttg_source *source, uint32_t count)
{
    uint32_t tiles = 0;
    for (uint32_t i = 0; i < count; i++)
        tiles |= (uint32_t)!ttg_all_defined(source->marks + (size_t)i * source->stride, source->format->tile_bytes)
                 << i;
    return tiles;
}

void ttg_shadow_matmul(struct ttg_engine *engine, uint32_t dst, const struct ttg_source *left, uint32_t rows,
                       const struct ttg_source *right, uint32_t columns, bool transpose_right)
{
    struct factor row_factor, column_factors[TTG_DST_SLOTS];
    const uint32_t marked_rows = marked_tiles(left, rows), marked_columns = marked_tiles(right, columns);
    for (uint32_t column = 0; column < columns; column++)
        if (marked_rows || marked_columns >> column & 1)
            read_factor(engine, right, column, transpose_right, &column_factors[column]);
    for (uint32_t row = 0; row < rows; row++) {
        if (!marked_columns && !(marked_rows >> row & 1))
            continue;
        read_factor(engine, left, row, true, &row_factor);
        for (uint32_t column = 0; column < columns; column++)
            if ((marked_rows >> row | marked_columns >> column) & 1)
                multiply(engine, ttg_shadow_slot(engine, dst + row * columns + column), &row_factor,
                         &column_factors[column]);
    }
}

/* ---- The SFPU ---- */

/* Rather than know which functions select, mask or multiply by zero, this tries other values in the marked lanes. A
 * result that none of them changes is defined. */
static void clear_unaffected(const struct ttg_engine *engine, const struct ttg_sfpu_call *call,
                             const struct operand operands[3], struct ttg_tile *result)
{
    static const uint32_t probes[] = {0, 0x4F7F0001, 0xCF800000, 0x3F800000};
    enum { PROBES = sizeof probes / sizeof probes[0] };
    struct ttg_tile inputs[3], first, tried;
    bool varies[TTG_TILE_VALUES] = {0};
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        for (uint32_t n = 0; n < 3; n++)
            for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
                inputs[n].bits[i] =
                    operands[n].marks->bits[i] ? probes[(probe + n) % PROBES] : operands[n].values->bits[i];
        ttg_sfpu_functions[call->function].apply(probe == 0 ? first.bits : tried.bits, inputs[0].bits, inputs[1].bits,
                                                 inputs[2].bits, call->scalars, ttg_sfpu_mode_of(engine));
        for (uint32_t i = 0; probe > 0 && i < TTG_TILE_VALUES; i++)
            varies[i] |= first.bits[i] != tried.bits[i] && ((first.bits[i] | tried.bits[i]) & ~SIGN);
    }
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
        result->bits[i] = varies[i] ? result->bits[i] : TTG_DEFINED;
}

static void sfpu_marks(const struct ttg_engine *engine, const struct ttg_sfpu_call *call,
                       const struct operand operands[3], struct ttg_tile *result)
{
    const bool adds = call->function == TTK_SFPU_add_binary_tile,
               subtracts = call->function == TTK_SFPU_sub_binary_tile;
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
        result->bits[i] = adds || subtracts
                              ? eltwise_mark(adds ? TTG_ELTWISE_ADD : TTG_ELTWISE_SUB, operands[0], operands[1], i)
                              : ttg_either(operands[0].marks->bits[i],
                                           ttg_either(operands[1].marks->bits[i], operands[2].marks->bits[i]));
    const bool scales = call->function == TTK_SFPU_mul_unary_tile || call->function == TTK_SFPU_bitwise_and_tile;
    if (scales || (ttg_sfpu_functions[call->function].tiles > 1 && !adds && !subtracts))
        clear_unaffected(engine, call, operands, result);
}

void ttg_shadow_sfpu(struct ttg_engine *engine, const struct ttg_sfpu_call *call,
                     const struct ttg_tile *const values[3])
{
    struct ttg_tile result;
    const uint32_t count = ttg_sfpu_functions[call->function].tiles;
    bool any = ttg_marks(engine, call->out);
    for (uint32_t n = 0; n < count; n++)
        any |= ttg_marks(engine, call->operands[n]) != NULL;
    if (!any)
        return;
    /* Copies, since an operand that is only read has not been through arithmetic itself. */
    struct ttg_tile marks[3];
    struct operand operands[3];
    for (uint32_t n = 0; n < 3; n++) {
        operands[n] = (struct operand){values[n], &no_marks};
        if (n >= count || !ttg_marks(engine, call->operands[n]))
            continue;
        ttg_marks_copy(engine, TTG_SHADOW_SPARE, call->operands[n]);
        marks[n] = *ttg_marks_computed(engine, TTG_SHADOW_SPARE, call->site);
        if (n == 1)
            engine->math.broadcast(&marks[n], call->broadcast, 0);
        operands[n].marks = &marks[n];
    }
    sfpu_marks(engine, call, operands, &result);
    struct ttg_tile *out = ttg_marks_to_write(engine, call->out);
    for (uint32_t face = 0; face < 4; face++)
        if (call->faces >> face & 1)
            memcpy(&out->bits[face * TTG_FACE_VALUES], &result.bits[face * TTG_FACE_VALUES], sizeof result / 4);
}
