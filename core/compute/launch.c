/* The compute engine's part in a launch. */
#include "core/compute/buffers.h"
#include "core/compute/dst_storage.h"
#include "core/compute/handshake.h"
#include "core/compute/pack/pack_queue.h"
#include "core/compute/rounding.h"

void ttg_compute_begin(struct ttg_thread *thread)
{
    struct ttg_engine *engine = &ttg_engine;
    ttg_engine_reset(engine, thread);
    ttg_rounding_begin(engine);
    if (engine->mode.phases == 3)
        engine->math.from_l1 = (struct ttg_shortcuts){0}; /* HiFi3 is not one product of cut operands */
}

void ttg_compute_end(struct ttg_thread *thread)
{
    struct ttg_engine *engine = &ttg_engine;
    ttg_compute_finish_products(thread);
    ttg_dst_check_committed(engine, "returned");
    ttg_finish_deferred_waits(engine);
    ttg_pack_queue_flush(engine);
    ttg_dst_end(engine);
    ttg_rounding_end(engine);
    if (engine->packer.settings.accumulate)
        ttg_report(thread, TTG_WARNING, (struct ttg_blame){TTG_L1_ACC_MISUSE, engine->packer.accumulate_site, 0},
                   "{0} turns L1 accumulation on, and the kernel returns with it still on. On Blackhole it can outlive "
                   "the program. Turn it off after the last block.");
}

void ttg_compute_drain(struct ttg_thread *thread, struct ttg_condition *blocked_on)
{
    (void)thread;
    *blocked_on = ttg_pack_queue_run(&ttg_engine);
}
