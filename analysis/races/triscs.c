/* What orders the processors of one core, apart from circular buffers: operands, the DST handshake, mailboxes and the
 * semaphores of compute. Each waiter learns only what the other knew at the step that it waited for. */
#include "analysis/races/state.h"

static void keep(struct ttg_clock *kept, const struct ttg_stream_state *stream)
{
    ttg_clock_drop(kept);
    *kept = ttg_clock_copy(&stream->clock);
}

static void join(struct ttg_races *races, struct ttg_clock *into, const struct ttg_stream_state *stream)
{
    into->core = stream->clock.core;
    ttg_clock_join(&races->heap, into, &stream->clock, races->streams);
}

/* Math has the section that was released so many commits ago. */
static void acquire_section(struct ttg_races *races, struct ttg_stream_state *math, uint32_t core, uint32_t sections)
{
    const struct ttg_trisc_state *triscs = &races->cores[core].triscs;
    if (triscs->commits >= sections && triscs->releases > triscs->commits - sections)
        ttg_acquire(races, math, &triscs->released[(triscs->commits - sections) % 2]);
}

static uint32_t sections_of(const struct ttg_plan *plan, uint32_t core)
{
    return ttg_runs(plan, core, TTG_COMPUTE) && plan->kernels[plan->cores[core].kernels[TTG_COMPUTE]].compute.full_sync
               ? 1
               : 2;
}

void ttg_triscs_see(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    struct ttg_trisc_state *triscs = &races->cores[event->core].triscs;
    switch (event->kind) {
    case TTG_EVENT_UNPACK: /* the source registers hold it back until math has begun on the tile before */
        if (triscs->taken > 0)
            ttg_acquire(races, stream, &triscs->last_take);
        break;
    case TTG_EVENT_FEED:
        keep(&triscs->feeds[triscs->given++ % TTG_FEEDS], stream);
        break;
    case TTG_EVENT_MATH:
        if (event->math.fed && triscs->taken < triscs->given) {
            ttg_acquire(races, stream, &triscs->feeds[triscs->taken++ % TTG_FEEDS]);
            keep(&triscs->last_take, stream);
        }
        break;
    case TTG_EVENT_DST_ACQUIRE:
        acquire_section(races, stream, event->core, sections_of(races->plan, event->core));
        break;
    case TTG_EVENT_DST_DRAIN:
        acquire_section(races, stream, event->core, 1);
        break;
    case TTG_EVENT_DST_COMMIT:
        keep(&triscs->committed[triscs->commits++ % 2], stream);
        break;
    case TTG_EVENT_DST_WAIT:
        if (triscs->releases < triscs->commits)
            ttg_acquire(races, stream, &triscs->committed[triscs->releases % 2]);
        break;
    case TTG_EVENT_DST_RELEASE:
        keep(&triscs->released[triscs->releases++ % 2], stream);
        break;
    case TTG_EVENT_MAIL_SEND:
        join(races, &triscs->mail[event->mailbox % TTG_MAILBOXES], stream);
        break;
    case TTG_EVENT_MAIL_RECEIVE:
        triscs->mail[event->mailbox % TTG_MAILBOXES].core = event->core;
        ttg_acquire(races, stream, &triscs->mail[event->mailbox % TTG_MAILBOXES]);
        break;
    case TTG_EVENT_COUNT_CHANGE:
        join(races, &triscs->counts[event->count.index % TTG_TRISC_SEMAPHORES], stream);
        break;
    case TTG_EVENT_COUNT_WAIT:
        triscs->counts[event->count.index % TTG_TRISC_SEMAPHORES].core = event->core;
        ttg_acquire(races, stream, &triscs->counts[event->count.index % TTG_TRISC_SEMAPHORES]);
        break;
    default:
        break;
    }
}

static void drop_all(struct ttg_clock *clocks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ttg_clock_drop(&clocks[i]);
}

void ttg_triscs_free(struct ttg_core_state *core)
{
    struct ttg_trisc_state *triscs = &core->triscs;
    drop_all(triscs->feeds, TTG_FEEDS);
    drop_all(&triscs->last_take, 1);
    drop_all(triscs->committed, 2);
    drop_all(triscs->released, 2);
    drop_all(triscs->mail, TTG_MAILBOXES);
    drop_all(triscs->counts, TTG_TRISC_SEMAPHORES);
}
