/* The compute engine's part in a launch. */
#include "core/compute/handshake.h"
#include "core/compute/rounding.h"
#include "core/compute/unpack/feeds.h"
#include "core/compute/vector/unit.h"

void ttg_compute_begin(struct ttg_thread *thread)
{
    ttg_engine_reset(&ttg_engine, thread);
    ttg_vector_reset(&ttg_engine);
    ttg_rounding_begin(&ttg_engine);
}

void ttg_compute_end(struct ttg_thread *thread)
{
    struct ttg_engine *engine = &ttg_engine;
    ttg_compute_finish_products(thread);
    ttg_feeds_end(engine);
    ttg_vector_end(engine);
    ttg_dst_end(engine);
    ttg_rounding_end(engine);
    if (engine->packer.settings.accumulate)
        ttg_report(thread, TTG_WARNING, (struct ttg_blame){TTG_L1_ACC_MISUSE, engine->packer.accumulate_site, 0},
                   "{0} turns L1 accumulation on, and the kernel returns with it still on. On Blackhole it can outlive "
                   "the program. Turn it off after the last block.");
}
