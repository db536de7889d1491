/* The call of an elementwise SFPU function. */
#include "core/checks/slot_use.h"
#include "core/checks/vector_watch.h"
#include "core/compute/dst.h"
#include "core/compute/habits.h"
#include "core/compute/rounding.h"
#include "core/compute/setup.h"
#include "core/compute/vector/lanes.h"

static void work_in_place(struct ttg_sfpu_call *call, uint32_t absolute_slot)
{
    call->out = call->operands[0] = call->operands[1] = call->operands[2] = absolute_slot;
}

static void take_slots(struct ttg_engine *engine, struct ttg_sfpu_call *call, uint32_t out, const uint32_t operands[3])
{
    enum ttg_slot_state state = TTG_SLOT_WRITTEN;
    ttg_dst_prepare_write(engine, out, 1);
    work_in_place(call, engine->dst.math_base + out);
    for (uint32_t i = 0; i < ttg_sfpu_functions[call->function].tiles && i < 3; i++) {
        ttg_dst_read(engine, operands[i]);
        call->operands[i] = engine->dst.math_base + operands[i];
        ttg_slots_see_use(engine, call->operands[i]);
        if (ttg_habit_finishes_a_reduction_on_the_sfpu(engine->dst.states[call->operands[i]]))
            state = TTG_SLOT_REDUCED;
    }
    ttg_slots_see_vector_result(engine, call->out);
    ttg_dst_update(engine, out, 1);
    engine->dst.states[call->out] = state;
}

void ttk_sfpu_stand_in(enum ttk_vector_role role, uint32_t footprint)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_engine_check_argument(engine, "SFPU footprint", footprint, TTK_SFPU_FOOTPRINTS);
    ttg_watch_table_call(engine, footprint, role == TTK_VECTOR_INIT);
}

void ttk_sfpu_apply(enum ttk_sfpu_function function, uint32_t mode, uint32_t dst_out, uint32_t dst_x, uint32_t dst_y,
                    uint32_t dst_z, uint32_t a, uint32_t b, uint32_t c)
{
    struct ttg_engine *engine = ttg_self->stream == TTG_STREAM_PACK ? TTG_PACK_ENTER() : TTG_MATH_ENTER();
    ttg_engine_check_argument(engine, "SFPU function", function, TTK_SFPU_FUNCTION_COUNT);
    ttg_engine_check_argument(engine, "SFPU mode", mode, 8 * TTK_FIRST_VECTORS);
    if (!engine->sfpu.ready)
        ttg_engine_note_style(engine, TTG_INIT_MISMATCH, "runs an SFPU function before any SFPU init");
    struct ttg_sfpu_call call = {
        .function = ttg_rounding_choose_function(engine, function),
        .faces = mode & TTK_ALL_FACES,
        .vectors = mode / TTK_FIRST_VECTORS,
        .scalars = {a, b, c},
        .broadcast = ttg_broadcast_kind(mode % TTK_FIRST_VECTORS / TTK_BROADCAST_Y),
        .site = engine->thread->site,
    };
    if (engine->thread->stream == TTG_STREAM_PACK)
        work_in_place(&call, ttg_dst_pack_slot(engine, dst_out));
    else
        take_slots(engine, &call, dst_out, (const uint32_t[]){dst_x, dst_y, dst_z});
    ttg_sfpu_run(engine, &call);
}
