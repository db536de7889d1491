/* Each processor's list. */
#include "core/compute/vector/unit.h"

struct ttg_vector_port ttg_vector_ports[TTG_STREAMS];

void ttg_vector_empty(struct ttg_vector_port *port)
{
    static uint32_t generations;
    port->count = port->room = port->argument_count = port->configured = 0;
    /* The high halves 0 and 1 have other meanings. */
    generations = generations < 2 || generations == UINT32_MAX ? 2 : generations + 1;
    port->generation = generations;
}

void ttg_vector_drop(struct ttg_engine *engine)
{
    engine->listed_work[engine->thread->stream] = NULL;
    ttg_vector_empty(&ttg_vector_ports[engine->thread->stream]);
}
