/* An access to memory, and the rules that order one before another.
 *
 * A transfer's access happens at no point of any stream. It is known to be over only through a proof: a barrier of
 * its issuer, or the sight of a later signal that cannot have overtaken it. */
#pragma once
#include "analysis/races/clock.h"
#include "noc/target.h"

/* The requests that one barrier will cover. */
struct ttg_batch {
    uint32_t references;
    uint32_t epoch; /* of that barrier, or 0 */
};

enum { TTG_SIGHTINGS = 8 };

/* A stream that has seen signals, and with each how far the sender's requests had come. */
struct ttg_witness {
    struct ttg_witness *next;
    uint32_t stream_id;
    uint32_t place; /* the core where the signals landed, or TTG_ANYWHERE */
    uint32_t count, first_epoch, forgotten_sequence;
    struct {
        uint32_t epoch, sequence;
    } sightings[TTG_SIGHTINGS];
};

enum { TTG_ANYWHERE = TTG_MAX_CORES };

/* One core's requests on one NoC and virtual channel leave in order. */
struct ttg_channel_lane {
    uint32_t sequence;
    struct ttg_witness *witnesses;
    struct ttg_channel *channels;
};

/* Those of a lane's requests that go to one place also land in order. */
struct ttg_channel {
    struct ttg_channel *next;
    struct ttg_channel_lane *lane;
    struct ttg_request request; /* the first, which names it */
    struct ttg_target target;
    struct ttg_witness *witnesses;
    uint32_t last_write; /* its sequence */
    uint32_t last_write_site;
};

enum ttg_access_kind {
    TTG_ACCESS_LOAD,
    TTG_ACCESS_UNPACK,
    TTG_ACCESS_READ_SOURCE,
    TTG_ACCESS_WRITE_SOURCE,
    TTG_ACCESS_STORE, /* this and the rest change memory */
    TTG_ACCESS_PACK,
    TTG_ACCESS_READ_LANDING,
    TTG_ACCESS_WRITE_LANDING,
    TTG_ACCESS_INCREMENT,
    TTG_ACCESS_KINDS,
};

struct ttg_access {
    uint32_t references;
    enum ttg_access_kind kind;
    uint32_t stream_id, epoch, site; /* of a transfer: its issue */
    bool word;                       /* a single word, which may be a flag */
    bool atomic;                     /* by an atomic operation of a processor */
    bool polled;                     /* loaded again and again */
    bool outside_window;             /* in a CB of the stream's own core, in no page that it holds */

    /* Of a transfer: */
    struct ttg_batch *batch;
    struct ttg_channel *channel;
    uint32_t sequence;
    bool refills; /* it has written over something that a kernel wrote */

    bool has_clock; /* kept for whatever may turn out to be a signal */
    struct ttg_clock clock;
};

static inline bool ttg_access_writes(const struct ttg_access *access) { return access->kind >= TTG_ACCESS_STORE; }
static inline uint32_t ttg_access_core(const struct ttg_access *access) { return access->stream_id / TTG_STREAMS; }

/* Both accept NULL. */
struct ttg_access *ttg_access_hold(struct ttg_access *access);
void ttg_access_drop(struct ttg_access *access);
void ttg_batch_drop(struct ttg_batch *batch);

/* Whether the call that made the access is before that point. */
static inline bool ttg_began_before(const struct ttg_access *access, const struct ttg_clock *clock)
{
    return ttg_clock_get(clock, access->stream_id) >= access->epoch;
}

/* Whether the access, in the memory of core `place` or in DRAM (TTG_ANYWHERE), is over by that point. */
bool ttg_ended_before(const struct ttg_access *access, uint32_t place, const struct ttg_clock *clock);

/* The same for a later access that began at that point, which the NoC itself may keep behind the earlier one. */
bool ttg_ordered_before(const struct ttg_access *earlier, const struct ttg_access *later, uint32_t place,
                        const struct ttg_clock *clock);

/* Records that a stream, at an epoch, knows the channel's requests up to sequence to have landed at place. */
void ttg_channel_prove(struct ttg_heap *heap, struct ttg_channel *channel, uint32_t sequence, uint32_t place,
                       uint32_t stream_id, uint32_t epoch);

struct ttg_channel *ttg_lane_channel(struct ttg_heap *heap, struct ttg_channel_lane *lane,
                                     const struct ttg_request *request, const struct ttg_target *target);
void ttg_lane_free(struct ttg_channel_lane *lane);
