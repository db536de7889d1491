/* What a replay of a run in simulated time finds. Times are cycles from the program's launch.
 *
 * Every index in it is in range. The lists that say "in detail" are empty unless the job asks for a trace or a report.
 * They can hold millions of items, so a reader that draws them must thin them out. */
#pragma once
#include <stddef.h>

#include "noc/path.h"
#include "plan/plan.h"

/* What a stream is doing. */
enum ttg_activity {
    TTG_DOING_CONTROL, /* starting, inits, and calls that did not have to wait */
    TTG_DOING_CODE,    /* a long stretch of the kernel's own, between two calls */
    TTG_DOING_ISSUE,   /* handing requests to the NoC */
    TTG_DOING_UNPACK,
    TTG_DOING_MATH, /* in the matrix unit */
    TTG_DOING_SFPU,
    TTG_DOING_PACK,
    TTG_FIRST_WAIT,
    TTG_WAITING_CB_PAGES = TTG_FIRST_WAIT, /* subject: the CB */
    TTG_WAITING_CB_SPACE,                  /* subject: the CB */
    TTG_WAITING_SEMAPHORE,                 /* subject: its L1 address */
    TTG_WAITING_READS,                     /* at a barrier */
    TTG_WAITING_WRITES,                    /* at a barrier or a flush, for increments too */
    TTG_WAITING_NOC,                       /* for the interface to take another request */
    TTG_WAITING_UNPACK,                    /* math, for operands */
    TTG_WAITING_MATH,                      /* unpack for the source registers, or pack for DST */
    TTG_WAITING_PACK,                      /* math, for DST */
    TTG_WAITING_MAIL,
    TTG_ACTIVITIES,
};

struct ttg_activity_info {
    const char *key;   /* "cb_pages", in JSON */
    const char *label; /* "waiting for CB pages" */
};

extern const struct ttg_activity_info ttg_activities[TTG_ACTIVITIES];

/* Neighbours with the same activity, site and subject are one span. */
struct ttg_span {
    uint64_t start, end;
    uint32_t site; /* an offset: see ttg_stream_site */
    uint32_t subject;
    uint8_t activity;
};

/* A DeviceZoneScopedN. */
struct ttg_zone {
    uint64_t start, end;
    uint32_t site, depth;
    char name[49]; /* the user's text, in printable ASCII */
};

struct ttg_track {
    bool runs;
    uint64_t start, end;
    uint64_t cycles[TTG_ACTIVITIES]; /* they add up to end - start */
    struct ttg_span *spans;          /* in detail; in order, with no gaps */
    size_t span_count;
    struct ttg_zone *zones; /* in detail; by start */
    size_t zone_count;
};

/* One request. Its data goes from the remote end to the issuer if it is a read, and the other way otherwise. */
struct ttg_timed_transfer {
    uint64_t start, end; /* the call, and the landing of its last byte */
    uint32_t bytes, site;
    uint16_t core; /* the issuer */
    uint8_t stream;
    uint8_t kind, flags, noc, vc; /* as in ttg_request */
    bool dram;
    uint8_t bank;                         /* if dram */
    uint8_t node_x, node_y;               /* physical, of a unicast's remote end */
    uint8_t low_x, low_y, high_x, high_y; /* unless dram: the logical rectangle of remote cores */
};

/* From this time on, the CB holds so many pages. It starts empty. */
struct ttg_cb_level {
    uint64_t time;
    uint16_t core, cb;
    int32_t pages;
};

/* A stretch of the chain of work that decides when the program ends. A wait is on it only for as long as a transfer
 * or a signal is on its way. */
struct ttg_critical_step {
    uint64_t start, end;
    uint32_t site;
    uint16_t core;
    uint8_t stream, activity;
};

struct ttg_load {
    uint64_t bytes, busy_cycles;
};

struct ttg_timeline {
    uint64_t device_cycles;  /* until the last kernel returns */
    uint64_t compute_cycles; /* the mean span of the compute kernels, or 0 */
    double microseconds;
    uint64_t flops;
    double tflops;
    double utilisation;         /* of the matrix units of the cores that compute, from 0 to 1 */
    double dram_utilisation;    /* of all banks together */
    char bottleneck[400];       /* one sentence */
    uint64_t unexplained_waits; /* nothing in the log ended them, so they lasted until all else had stopped */

    struct ttg_track tracks[TTG_MAX_CORES][TTG_STREAMS];
    struct ttg_load links[TTG_MAX_LINKS]; /* by ttg_link_index */
    struct ttg_load banks[TTG_MAX_DRAM_BANKS];
    struct ttg_critical_step *critical_path; /* in order, with no gaps */
    size_t critical_step_count;

    /* Unless this is 0, the details are a sketch: within so many cycles, spans are summed by activity and a CB keeps
     * its last level. There are then no zones or transfers. */
    uint64_t grain;
    struct ttg_timed_transfer *transfers; /* in detail; by start */
    size_t transfer_count;
    struct ttg_cb_level *cb_levels; /* in detail; by time within each CB */
    size_t cb_level_count;
};

/* For ttg_source_place. */
static inline struct ttg_site ttg_stream_site(uint32_t core, uint32_t stream, uint32_t offset)
{
    return (struct ttg_site){(uint16_t)core, (uint16_t)ttg_stream_processor(stream), offset};
}

/* Accepts NULL. */
void ttg_timeline_free(struct ttg_timeline *timeline);
