#include "core/compute/vector/sfpu.h"

#include <string.h>

#include "core/checks/register_marks.h"
#include "core/compute/dst.h"
#include "core/compute/rounding.h"
#include "core/compute/setup.h"
#include "core/compute/vector/sfpu_table.h"

enum { VECTORS_PER_FACE = 8 };

static void apply(struct ttg_engine *engine, const struct ttg_sfpu_function *function, uint32_t faces, uint32_t vectors,
                  struct ttg_tile *out, const struct ttg_tile *const operands[3], const uint32_t scalars[3])
{
    static struct ttg_tile result;
    if (engine->skip_math)
        return;
    const bool whole = faces == TTK_ALL_FACES && vectors == 0;
    function->apply(whole ? out->bits : result.bits, operands[0]->bits, operands[1]->bits, operands[2]->bits, scalars,
                    ttg_sfpu_mode_of(engine));
    for (uint32_t face = 0; face < 4 && !whole; face++) {
        const uint32_t first = face * TTG_FACE_VALUES;
        if (faces >> face & 1 && vectors == 0)
            memcpy(&out->bits[first], &result.bits[first], sizeof result / 4);
        for (uint32_t i = 0; faces >> face & 1 && vectors != 0 && i < TTG_FACE_VALUES; i++)
            if (i / (4 * TTG_FACE_SIDE) * 2 + i % 2 < vectors)
                out->bits[first + i] = result.bits[first + i];
    }
}

static void log_function(struct ttg_engine *engine, const struct ttg_sfpu_function *function, uint32_t faces,
                         enum ttg_stream stream, uint32_t site)
{
    if (!engine->thread->options.events)
        return;
    const uint32_t cost = function->cycles * VECTORS_PER_FACE * (uint32_t)__builtin_popcount(faces);
    TTG_LOG_EVENT(engine->thread, (struct ttg_event){.kind = TTG_EVENT_MATH,
                                                     .stream = (uint8_t)stream,
                                                     .site = site,
                                                     .math = {TTG_MATH_SFPU, 1, 1, cost}});
}

void ttg_sfpu_run_on_packer(struct ttg_engine *engine, const struct ttg_packer_sfpu *call, uint32_t site)
{
    const struct ttg_sfpu_function *function = &ttg_sfpu_functions[call->function];
    struct ttg_tile *tile = ttg_dst_modify(engine, call->slot);
    const struct ttg_tile *const operands[] = {tile, tile, tile};
    ttg_shadow_sfpu(engine, &(struct ttg_shadow_sfpu){call->function,
                                                      call->faces,
                                                      site,
                                                      call->slot,
                                                      {call->slot, call->slot, call->slot},
                                                      operands,
                                                      call->scalars,
                                                      TTG_BROADCAST_NONE});
    apply(engine, function, call->faces, call->vectors, tile, operands, call->scalars);
    log_function(engine, function, call->faces, TTG_STREAM_PACK, site);
}

static const struct ttg_tile *spread(struct ttg_engine *engine, const struct ttg_tile *tile,
                                     enum ttk_broadcast broadcast)
{
    static struct ttg_tile copy;
    if (broadcast == TTK_BCAST_NONE || engine->skip_math)
        return tile;
    copy = *tile;
    engine->math.broadcast(&copy, ttg_broadcast_kind(broadcast), 0);
    return &copy;
}

void ttk_sfpu(enum ttk_sfpu_function function, uint32_t mode, uint32_t dst_out, uint32_t dst_x, uint32_t dst_y,
              uint32_t dst_z, uint32_t a, uint32_t b, uint32_t c)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_engine_check_argument(engine, "SFPU function", function, TTK_SFPU_FUNCTION_COUNT);
    ttg_engine_check_argument(engine, "SFPU mode", mode, 8 * TTK_FIRST_VECTORS);
    if (!engine->setup.sfpu_ready)
        ttg_engine_note_style(engine, TTG_INIT_MISMATCH, "runs an SFPU function before any SFPU init");
    const uint32_t faces = mode & TTK_ALL_FACES, vectors = mode / TTK_FIRST_VECTORS;
    if (mode & TTK_ON_PACKER) {
        const struct ttg_packer_sfpu call = {function, faces, vectors, ttg_dst_pack_slot(engine, dst_out), {a, b, c}};
        ttg_pack_queue_add(engine,
                           &(struct ttg_pack_step){.kind = TTG_STEP_SFPU, .site = engine->thread->site, .sfpu = call});
        return;
    }

    const struct ttg_sfpu_function *row = &ttg_sfpu_functions[function];
    const uint32_t slots[] = {dst_x, dst_y, dst_z};
    struct ttg_tile *out = ttg_dst_update(engine, dst_out, 1);
    const struct ttg_tile *operands[3] = {out, out, out};
    enum ttg_slot_state state = TTG_SLOT_WRITTEN;
    for (uint32_t i = 0; i < row->tiles && i < 3; i++) {
        operands[i] = ttg_dst_read(engine, slots[i]);
        if (*ttg_dst_state(engine, slots[i]) == TTG_SLOT_REDUCED)
            state = TTG_SLOT_REDUCED;
    }
    operands[1] = spread(engine, operands[1], mode % TTK_FIRST_VECTORS / TTK_BROADCAST_Y);
    *ttg_dst_state(engine, dst_out) = state;
    const uint32_t scalars[] = {a, b, c}, base = ttg_shadow_slot(engine, 0);
    ttg_shadow_sfpu(engine, &(struct ttg_shadow_sfpu){function,
                                                      faces,
                                                      engine->thread->site,
                                                      base + dst_out,
                                                      {base + dst_x, base + dst_y, base + dst_z},
                                                      operands,
                                                      scalars,
                                                      ttg_broadcast_kind(mode % TTK_FIRST_VECTORS / TTK_BROADCAST_Y)});
    apply(engine, row, faces, vectors, out, operands, scalars);
    ttg_rounding_note_math(engine, false, 1);
    log_function(engine, row, faces, TTG_STREAM_MATH, engine->thread->site);
}
