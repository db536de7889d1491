#include "core/checks/vector_state.h"
void ttg_note_vector_call(struct ttg_engine *engine, const struct ttg_vector_call *call)
{
    (void)engine;
    (void)call;
}
void ttg_check_vector_state(struct ttg_engine *engine, const struct ttg_vector_call *call,
                            const struct ttg_translation *translation, const struct ttg_vu_vector *registers)
{
    (void)call;
    (void)registers;
    (void)engine;
    (void)translation;
}
void ttg_note_replay_recorded(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots)
{
    (void)call;
    engine->watch.vector.recorded[engine->thread->stream - TTG_STREAM_UNPACK] |= slots;
}
bool ttg_check_replay(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots)
{
    const bool recorded = !(slots & ~engine->watch.vector.recorded[engine->thread->stream - TTG_STREAM_UNPACK]);
    if (!recorded)
        ttg_report(engine->thread, TTG_ERROR, (struct ttg_blame){TTG_INIT_MISMATCH, call->site, 0},
                   "{0} replays instructions that nothing has recorded. Call the function's init first.");
    return recorded;
}
