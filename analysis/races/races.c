#include "analysis/races/state.h"

struct ttg_races *ttg_races_create(const struct ttg_plan *plan, struct ttg_findings *findings)
{
    struct ttg_races *races = calloc(1, sizeof *races + plan->chip->cores * sizeof races->cores[0]);
    if (!races)
        return NULL;
    races->plan = plan;
    races->findings = findings;
    races->streams = plan->chip->cores * TTG_STREAMS;
    for (uint32_t id = 0; id < races->streams; id++) {
        struct ttg_core_state *core = &races->cores[id / TTG_STREAMS];
        core->streams[id % TTG_STREAMS] = (struct ttg_stream_state){.id = id, .clock.core = id / TTG_STREAMS};
    }
    return races;
}

static void see_tiles(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    struct ttg_access *access =
        ttg_access_new(races, stream, event->kind == TTG_EVENT_PACK ? TTG_ACCESS_PACK : TTG_ACCESS_UNPACK, event->site);
    struct ttg_range range = {false, event->core, event->tiles.address, event->tiles.bytes};
    uint32_t count = event->tiles.stride ? event->tiles.count : 1;
    if (event->tiles.stride == event->tiles.bytes) {
        range.bytes *= count;
        count = 1;
    }
    for (uint32_t i = 0; i < count && range.address < races->plan->chip->arch->l1_bytes;
         i++, range.address += event->tiles.stride)
        ttg_touch(races, access, &stream->clock, range);
    ttg_access_drop(access);
}

static void see_raw(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    ttg_check_tensor_end(races, event);
    if (event->access.lone_word) {
        ttg_word_see_raw(races, stream, event);
        return;
    }
    if (ttg_word_see_row(races, stream, event))
        return;
    struct ttg_access *access =
        ttg_access_new(races, stream, event->kind == TTG_EVENT_LOAD ? TTG_ACCESS_LOAD : TTG_ACCESS_STORE, event->site);
    ttg_touch(races, access, &stream->clock,
              (struct ttg_range){false, event->core, event->access.address, event->access.bytes});
    ttg_access_drop(access);
}

static void see_word_set(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    struct ttg_access *access =
        ttg_access_new(races, stream, event->word.combines ? TTG_ACCESS_INCREMENT : TTG_ACCESS_STORE, event->site);
    access->word = true;
    access->atomic = event->word.atomic;
    ttg_access_keep_clock(access, stream);
    ttg_note_signal(stream, event->site);
    ttg_word_see_update(
        races, access,
        (struct ttg_word_change){event->core, event->word.address, event->word.before, event->word.value});
    ttg_access_drop(access);
}

static void see(struct ttg_races *races, const struct ttg_event *event)
{
    struct ttg_stream_state *stream = &races->cores[event->core].streams[event->stream];
    if (stream->poll.word)
        ttg_word_end_poll(races, stream, event);
    stream->clock.near[event->stream]++;
    ttg_triscs_see(races, stream, event);
    switch (event->kind) {
    case TTG_EVENT_START:
        races->running++;
        break;
    case TTG_EVENT_FINISH:
        races->running--;
        break;
    case TTG_EVENT_CB_RESERVE:
    case TTG_EVENT_CB_PUSH:
    case TTG_EVENT_CB_WAIT:
    case TTG_EVENT_CB_POP:
        ttg_fifo_see(races, stream, event);
        break;
    case TTG_EVENT_ISSUE:
        ttg_transfer_see_issue(races, stream, event);
        break;
    case TTG_EVENT_WORD_LAND:
        ttg_transfer_see_landing(races, event);
        break;
    case TTG_EVENT_BARRIER:
        ttg_transfer_see_barrier(races, stream, event);
        break;
    case TTG_EVENT_WORD_WAIT:
        ttg_word_see_wait(races, stream, event);
        break;
    case TTG_EVENT_WORD_PASSED:
        ttg_word_see_passed(races, stream, event);
        break;
    case TTG_EVENT_WORD_SET:
        see_word_set(races, stream, event);
        break;
    case TTG_EVENT_LOAD:
    case TTG_EVENT_STORE:
    case TTG_EVENT_STORE_BEGIN:
        see_raw(races, stream, event);
        break;
    case TTG_EVENT_UNPACK:
    case TTG_EVENT_PACK:
        see_tiles(races, stream, event);
        break;
    default:
        break;
    }
}

void ttg_races_see(struct ttg_races *races, const struct ttg_event *events, uint32_t count)
{
    if (setjmp(races->heap.exhausted) != 0)
        races->exhausted = true;
    for (uint32_t i = 0; i < count && !races->exhausted; i++)
        see(races, &events[i]);
}

bool ttg_races_finish(struct ttg_races *races)
{
    ttg_memory_finish(races);
    ttg_suspects_finish(races);
    ttg_surpluses_free(races);
    for (struct ttg_core_state *core = races->cores; core < races->cores + races->plan->chip->cores; core++) {
        for (uint32_t i = 0; i < TTG_STREAMS; i++) {
            ttg_clock_drop(&core->streams[i].clock);
            ttg_access_drop(core->streams[i].announced);
        }
        ttg_triscs_free(core);
        ttg_fifos_free(core);
        ttg_words_free(core);
        ttg_transfers_free(core);
    }
    bool whole = !races->exhausted;
    free(races);
    return whole;
}
