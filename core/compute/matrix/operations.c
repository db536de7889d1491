#include "core/compute/matrix/operations.h"

/* Both moves out of DST take their width from SrcA's format. */
static enum ttg_format reused_format(const struct ttg_engine *engine)
{
    const struct ttg_format_info *format = engine->fpu.srca_format;
    return ttg_dst_is_wide(engine->mode.dst_format) && format && format->format == TTG_FLOAT32 ? TTG_TF32
                                                                                               : TTG_BFLOAT16;
}

void ttg_load_binary(struct ttg_engine *engine, const struct ttg_binary *binary, const struct ttg_tile *slot)
{
    struct ttg_tile *src_a = &engine->storage.src_a, *src_b = &engine->storage.src_b;
    if (binary->a)
        ttg_unpack_operand(engine, binary->a, TTG_BROADCAST_NONE, 0, src_a);
    if (binary->b)
        ttg_unpack_operand(engine, binary->b, binary->broadcast, binary->row, src_b);
    if (!binary->a || !binary->b)
        engine->math.narrow(binary->a ? src_b : src_a, slot, reused_format(engine));
    ttg_transpose_parts(engine, src_a, binary->transposes);
}

void ttg_load_pooling(struct ttg_engine *engine, const struct ttg_pooling *pooling)
{
    ttg_unpack_operand(engine, pooling->data, TTG_BROADCAST_NONE, 0, &engine->storage.src_a);
    ttg_unpack_operand(engine, pooling->scaler, TTG_BROADCAST_NONE, 0, &engine->storage.src_b);
    if (pooling->window_faces)
        ttg_repeat_first_row(&engine->storage.src_b, pooling->window_faces);
}
