#include "core/compute/vector/lanes.h"

#include "chip/math/words.h"
#include "core/checks/compute_watch.h"
#include "core/compute/dst_storage.h"
#include "core/compute/vector/sfpu_types.h"

static void keep_chosen_vectors(const struct ttg_sfpu_call *call, struct ttg_tile *out, const struct ttg_tile *result)
{
    for (uint32_t face = 0; face < 4; face++) {
        const uint32_t first = face * TTG_FACE_VALUES;
        if (!(call->faces >> face & 1))
            continue;
        if (call->vectors == 0)
            memcpy(&out->bits[first], &result->bits[first], sizeof *result / 4);
        for (uint32_t i = 0; call->vectors != 0 && i < TTG_FACE_VALUES; i++)
            if (i / (4 * TTG_FACE_SIDE) * 2 + i % 2 < call->vectors)
                out->bits[first + i] = result->bits[first + i];
    }
}

/* The table's integers are plain, but those of a 16-bit DST are cells. */
static uint32_t integers_as_cells(const struct ttg_engine *engine, enum ttk_sfpu_function function)
{
    const bool may_be = engine->has_uint16 && !ttg_dst_is_wide(engine->mode.dst_format) && !engine->skip_math;
    return may_be && function != TTK_SFPU_cast_float_to_bfloat16 ? ttg_sfpu_functions[function].integers : 0;
}

static const struct ttg_tile *cells_of(const struct ttg_tile *tile, struct ttg_tile *cells)
{
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
        cells->bits[i] = ttg_cell_of_word(tile->bits[i]);
    return cells;
}

/* A result that the table has narrowed to bfloat16, or not at all, as this DST holds it. */
static void finish(const struct ttg_engine *engine, const struct ttg_sfpu_call *call, struct ttg_tile *result)
{
    const bool to_cells = integers_as_cells(engine, call->function) & TTG_WRITES_INTEGERS;
    const bool to_float16 = engine->mode.dst_format == TTG_DST_FLOAT16 &&
                            !(ttg_sfpu_functions[call->function].integers & TTG_WRITES_INTEGERS);
    for (uint32_t i = 0; (to_cells || to_float16) && i < TTG_TILE_VALUES; i++)
        result->bits[i] = to_cells ? ttg_word_of_cell(result->bits[i]) : ttg_cut_to_fp16(result->bits[i]);
}

void ttg_sfpu_run(struct ttg_engine *engine, const struct ttg_sfpu_call *call)
{
    struct ttg_tile spread, part, cells[3];
    struct ttg_tile *out = ttg_dst_modify(engine, call->out);
    const struct ttg_tile *operands[3];
    for (uint32_t i = 0; i < 3; i++)
        operands[i] = ttg_dst_contents(engine, call->operands[i]);
    for (uint32_t i = 0; i < 3 && integers_as_cells(engine, call->function) & TTG_READS_INTEGERS; i++)
        operands[i] = cells_of(operands[i], &cells[i]);
    engine->sfpu.uses_table = true;
    if (ttg_sfpu_functions[call->function].integers & TTG_WRITES_INTEGERS)
        engine->dst.words[call->out].kind = TTG_WORDS_OF_TABLE;
    if (call->broadcast != TTG_BROADCAST_NONE && !engine->skip_math) {
        spread = *operands[1];
        engine->math.broadcast(&spread, call->broadcast, 0);
        operands[1] = &spread;
    }
    ttg_watch_sfpu(engine, call, operands);
    if (engine->skip_math)
        return;
    const bool whole = call->faces == TTK_ALL_FACES && call->vectors == 0;
    ttg_sfpu_functions[call->function].apply(whole ? out->bits : part.bits, operands[0]->bits, operands[1]->bits,
                                             operands[2]->bits, call->scalars, ttg_sfpu_mode_of(engine));
    finish(engine, call, whole ? out : &part);
    if (!whole)
        keep_chosen_vectors(call, out, &part);
}
