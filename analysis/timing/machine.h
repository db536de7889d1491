/* The state of a replay, shared by its parts: replay.c steps the streams, engine.c times tile operations, and record.c
 * writes the timeline. */
#pragma once
#include "analysis/timing/network.h"
#include "analysis/timing/replay.h"

/* The last step of the longest chain of work that leads to some moment. A step ends where the next one starts. */
struct ttg_chain {
    struct ttg_chain *before;
    uint64_t start;
    uint32_t references, site;
    uint16_t core;
    uint8_t stream, activity;
};

enum { TTG_MAX_ZONE_DEPTH = 32 };

struct ttg_runner {
    struct ttg_timer timer;
    uint16_t core;
    uint8_t stream;
    bool blocked;
    bool admitted;  /* its wait is over, whatever has happened since */
    bool issuing;   /* it has paid for its next packet */
    uint64_t time;  /* it runs ahead of the agenda between calls that touch other streams */
    uint64_t slack; /* what its processor can still do behind the last tile operation */
    const struct ttg_call *call, *end;
    uint32_t repeats_done;
    struct ttg_chain *chain;
    struct ttg_track *track;

    uint32_t bytes_issued; /* of the transfer in hand */
    size_t transfer;
    uint32_t queued[TTG_NOCS];
    uint64_t sent_by[TTG_NOCS];
    uint32_t zone_depth;
    uint32_t open_zones[TTG_MAX_ZONE_DEPTH];
    uint32_t outstanding[TTG_COUNTERS];

    uint64_t sketched_cycles; /* not yet in the track; each of these spans starts at 0 */
    struct ttg_span sketch[TTG_ACTIVITIES];
};

struct ttg_timed_core {
    struct ttg_runner runners[TTG_STREAMS];
    int64_t dst_sections, dst_committed;
    int64_t cb_pages[TTG_MAX_CBS];
    size_t last_level[TTG_MAX_CBS]; /* an index of the timeline's levels, plus one */
    int64_t mail[TTG_MAILBOXES], counts[TTG_TRISC_SEMAPHORES];
};

struct ttg_word_state {
    uint32_t value;
    bool unknown;
};

struct ttg_machine {
    struct ttg_network network; /* first, so that one pointer is the context of every timer */
    const struct ttg_spool *spool;
    const struct ttg_timing *timing;
    struct ttg_replay_options options;
    struct ttg_budget budget;
    struct ttg_pool chains;
    struct ttg_timeline *timeline;
    size_t details;
    double matrix_cycles; /* at the units' peak rate */
    struct ttg_word_state *words;
    struct ttg_timed_core cores[];
};

static inline const struct ttg_op *ttg_runner_op(const struct ttg_machine *machine, const struct ttg_runner *runner)
{
    return ttg_spool_op(machine->spool, *runner->call);
}

/* What a stream does or waits for. */
struct ttg_doing {
    enum ttg_activity activity;
    uint32_t site, subject;
};

/* Takes the fields apart, since the struct would pass through memory and stall this hot call. */
void ttg_record_activity(struct ttg_machine *machine, struct ttg_runner *runner, enum ttg_activity activity,
                         uint32_t site, uint32_t subject, uint64_t until);

/* Moves the runner's clock on to a time, if that is later. Only work extends the runner's chain. */
static inline void ttg_record_until(struct ttg_machine *machine, struct ttg_runner *runner, struct ttg_doing doing,
                                    uint64_t until)
{
    if (until > runner->time)
        ttg_record_activity(machine, runner, doing.activity, doing.site, doing.subject, until);
}

struct ttg_chain *ttg_chain_hold(struct ttg_chain *chain);
void ttg_chain_drop(struct ttg_machine *machine, struct ttg_chain *chain);
/* The runner goes on from another's chain. */
void ttg_chain_follow(struct ttg_machine *machine, struct ttg_runner *runner, struct ttg_chain *cause);
/* Adds a step to the runner's chain. Its before and references are ignored. */
void ttg_chain_extend(struct ttg_machine *machine, struct ttg_runner *runner, struct ttg_chain step);

void ttg_record_zone(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op);
void ttg_record_cb_level(struct ttg_machine *machine, uint32_t core, uint32_t cb);
/* Sets runner->transfer, to SIZE_MAX if the timeline has no details. */
void ttg_record_transfer(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op);
/* Fills in the timeline's totals and its critical path. */
void ttg_record_end(struct ttg_machine *machine);

/* Each does an operation count times over. */
void ttg_time_fed_math(struct ttg_machine *machine, struct ttg_timed_core *core, const struct ttg_op *op,
                       uint32_t count);
void ttg_time_own_work(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op, uint32_t count);
void ttg_time_math(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op, uint32_t count);
void ttg_time_pack(struct ttg_machine *machine, struct ttg_runner *runner, const struct ttg_op *op, uint32_t count);
