#include "core/compute/matrix/operations.h"

enum ttg_format ttg_format_through_srcb(const struct ttg_engine *engine, const struct ttg_format_info *srca,
                                        const struct ttg_format_info *srcb)
{
    const enum ttg_format read = ttg_register_format(engine, srcb);
    return engine->thread->chip->arch->implied_formats || read != TTG_TF32 ? read : ttg_register_format(engine, srca);
}

void ttg_load_binary(struct ttg_engine *engine, const struct ttg_binary *binary, const struct ttg_tile *slot)
{
    struct ttg_tile *src_a = &engine->storage.src_a, *src_b = &engine->storage.src_b;
    if (binary->a)
        ttg_unpack_operand(engine, binary->a, TTG_BROADCAST_NONE, 0, src_a);
    if (binary->b)
        ttg_unpack_operand(engine, binary->b, binary->broadcast, binary->row, src_b);
    const struct ttg_fpu *fpu = &engine->fpu;
    if (!binary->a)
        engine->math.narrow(src_a, slot, ttg_register_format(engine, fpu->srca_format));
    if (!binary->b)
        engine->math.narrow(src_b, slot, ttg_format_through_srcb(engine, fpu->srca_format, fpu->srcb_format));
    ttg_transpose_parts(engine, src_a, binary->transposes);
}

void ttg_load_pooling(struct ttg_engine *engine, const struct ttg_pooling *pooling)
{
    ttg_unpack_operand(engine, pooling->data, TTG_BROADCAST_NONE, 0, &engine->storage.src_a);
    ttg_unpack_operand(engine, pooling->scaler, TTG_BROADCAST_NONE, 0, &engine->storage.src_b);
    if (pooling->window_faces)
        ttg_repeat_first_row(&engine->storage.src_b, pooling->window_faces);
}
