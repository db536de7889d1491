#include "core/compute/vector/lanes.h"

#include "core/checks/compute_watch.h"
#include "core/compute/dst_storage.h"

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

void ttg_sfpu_run(struct ttg_engine *engine, const struct ttg_sfpu_call *call)
{
    struct ttg_tile spread, part;
    struct ttg_tile *out = ttg_dst_modify(engine, call->out);
    const struct ttg_tile *operands[3];
    for (uint32_t i = 0; i < 3; i++)
        operands[i] = ttg_dst_contents(engine, call->operands[i]);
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
    if (!whole)
        keep_chosen_vectors(call, out, &part);
}
