/* What the parts of the race detector share. */
#pragma once
#include "analysis/core_set.h"
#include "analysis/races/history.h"
#include "analysis/races/races.h"

enum { TTG_VCS = 8, TTG_WORD_BUCKETS = 512, TTG_IMPLIED_PROOFS = 16, TTG_KEPT_SIGNALS = 16, TTG_REPORTED = 1024 };

/* A batch for each stage, and one for flags, which a completed read also shows to have been fetched. */
enum { TTG_FLAGS_SENT = TTG_STAGES, TTG_BATCH_KINDS };

struct ttg_ended_wait {
    struct ttg_word *word;
    uint32_t site;
    uint32_t value;        /* that it waited for; of a poll whose bound is not known, the one that it found */
    uint64_t serial, sent; /* of the update that ended it */
};

struct ttg_stream_state {
    uint32_t id;
    struct ttg_clock clock;
    struct ttg_access *announced; /* a lone store whose value is not known yet */
    uint32_t announced_address;
    struct ttg_ended_wait poll; /* its word is NULL unless the last event was a load of a semaphore */
    uint32_t signal_count;      /* the last few are kept, to be named in findings */
    struct {
        uint32_t epoch, site;
    } signals[TTG_KEPT_SIGNALS];
};

struct ttg_mover_state {
    struct ttg_batch *batches[TTG_NOCS][TTG_BATCH_KINDS][TTG_TRANSACTION_IDS];
    bool read_since_flag[TTG_NOCS];

    /* Writes with a read or increment behind them on their channel, whose barrier will prove them too. */
    uint32_t implied_count;
    struct ttg_implied_proof {
        struct ttg_channel *channel;
        uint32_t sequence, stage;
    } implied[TTG_IMPLIED_PROOFS];

    struct ttg_flight *flights, *last_flight; /* word updates that have yet to land somewhere, oldest first */
};

struct ttg_trisc_state {
    uint32_t given, taken, commits, releases;
    struct ttg_clock feeds[TTG_FEEDS], last_take, committed[2], released[2];
    struct ttg_clock mail[TTG_MAILBOXES], counts[TTG_TRISC_SEMAPHORES];
};

struct ttg_core_state {
    struct ttg_stream_state streams[TTG_STREAMS];
    struct ttg_mover_state movers[TTG_DATA_MOVERS];
    struct ttg_channel_lane lanes[TTG_NOCS][TTG_VCS];
    struct ttg_fifo *fifos[TTG_MAX_CBS]; /* NULL until a kernel makes a CB call on it */
    struct ttg_word *words[TTG_WORD_BUCKETS];
    struct ttg_trisc_state triscs;
    struct ttg_history l1;
};

struct ttg_races {
    const struct ttg_plan *plan;
    struct ttg_findings *findings;
    struct ttg_heap heap;
    bool exhausted;
    uint32_t streams;
    uint32_t running; /* kernels that have started and not returned */
    struct ttg_surplus *surpluses;
    struct ttg_suspect *suspects;
    uint64_t reported[TTG_REPORTED]; /* spares the work of describing a race again */
    struct ttg_history dram[TTG_MAX_DRAM_BANKS];
    struct ttg_core_state cores[];
};

/* A range of a core's L1 or of a DRAM bank. */
struct ttg_range {
    bool dram;
    uint32_t index;
    uint64_t address, bytes;
};

static inline uint32_t ttg_range_place(struct ttg_range range) { return range.dram ? TTG_ANYWHERE : range.index; }

static inline uint32_t ttg_epoch(const struct ttg_stream_state *stream)
{
    return stream->clock.near[stream->id % TTG_STREAMS];
}

static inline const struct ttg_stream_state *ttg_stream_of(const struct ttg_races *races,
                                                           const struct ttg_access *access)
{
    return &races->cores[ttg_access_core(access)].streams[access->stream_id % TTG_STREAMS];
}

static inline void ttg_acquire(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_clock *clock)
{
    ttg_clock_join(&races->heap, &stream->clock, clock, races->streams);
}

static inline struct ttg_site ttg_site_in_stream(uint32_t stream_id, uint32_t offset)
{
    return ttg_site_of(stream_id / TTG_STREAMS, ttg_stream_processor(stream_id % TTG_STREAMS), offset);
}

/* memory.c */

/* The caller drops it. */
struct ttg_access *ttg_access_new(struct ttg_races *races, const struct ttg_stream_state *stream,
                                  enum ttg_access_kind kind, uint32_t site);
void ttg_access_keep_clock(struct ttg_access *access, const struct ttg_stream_state *stream);

/* Checks an access that began at clock against the history, and records it. Any range is accepted. */
void ttg_touch(struct ttg_races *races, struct ttg_access *access, const struct ttg_clock *clock,
               struct ttg_range range);
/* Reports a load or store that runs off the end of a tensor. */
void ttg_check_tensor_end(struct ttg_races *races, const struct ttg_event *event);
void ttg_memory_finish(struct ttg_races *races);

/* fifos.c */

void ttg_fifo_see(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event);

/* Whether the address is in a CB on which kernels have made CB calls. */
bool ttg_is_in_fifo(const struct ttg_races *races, uint32_t core, uint64_t address);
bool ttg_is_outside_windows(const struct ttg_races *races, uint32_t stream_id, uint64_t address, uint64_t bytes);

/* The site of the push or pop with which the access's stream gave the address away afterwards, or 0. */
uint32_t ttg_handover_site(const struct ttg_races *races, const struct ttg_access *access, uint32_t core,
                           uint64_t address);
void ttg_fifos_free(struct ttg_core_state *core);

/* triscs.c */

void ttg_triscs_see(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event);
void ttg_triscs_free(struct ttg_core_state *core);

/* transfers.c */

void ttg_transfer_see_issue(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event);
void ttg_transfer_see_landing(struct ttg_races *races, const struct ttg_event *event);
void ttg_transfer_see_barrier(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event);
void ttg_transfers_free(struct ttg_core_state *core);

/* words.c */

struct ttg_word_change {
    uint32_t core, address, before, after;
};

/* A semaphore call or a transfer changes a word. The access has its clock. */
void ttg_word_see_update(struct ttg_races *races, struct ttg_access *access, struct ttg_word_change change);
/* Loads of a semaphore in a row are a wait, which ends at the stream's next event of another kind. */
void ttg_word_end_poll(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *next);
void ttg_word_see_wait(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event);
void ttg_word_see_passed(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event);

/* Raw accesses to a lone word: a load, the beginning of a store, and that store. */
void ttg_word_see_raw(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event);

/* Takes a run of loads for polls, and returns true, if each of its words is a semaphore. */
bool ttg_word_see_row(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event);

/* Notes a signal that the stream sends, and finds the first that followed an access. Its offset is 0 if none is known.
 */
void ttg_note_signal(struct ttg_stream_state *stream, uint32_t site);
struct ttg_site ttg_signal_after(const struct ttg_races *races, const struct ttg_access *access);
/* The last signal that the stream had sent by that epoch, likewise. */
struct ttg_site ttg_signal_by(const struct ttg_stream_state *stream, uint32_t epoch);
void ttg_words_free(struct ttg_core_state *core);

/* stale.c */

/* The signals that a word has had, from other processors than the one that waits on it. */
struct ttg_word_senders {
    uint64_t updates;
    struct ttg_core_set cores;
    struct ttg_site first;
    bool increments;
};

enum ttg_word_wait { TTG_WAITS_TO_EQUAL, TTG_WAITS_TO_REACH, TTG_POLLS };

struct ttg_repeated_wait {
    uint32_t stream_id, epoch, site, address, value;
    enum ttg_word_wait kind;
    uint64_t updates; /* of the senders', those up to the one that it returned on */
};

/* senders must last until ttg_suspects_finish. */
struct ttg_suspect *ttg_suspect_new(struct ttg_races *races, struct ttg_repeated_wait wait,
                                    const struct ttg_word_senders *senders);
void ttg_suspect_dismiss(struct ttg_suspect *suspect); /* accepts NULL */
void ttg_suspects_see_race(struct ttg_races *races, uint32_t first_stream, uint32_t second_stream);
void ttg_suspects_finish(struct ttg_races *races);

/* surplus.c */

struct ttg_surplus *ttg_surplus_new(struct ttg_races *races, const struct ttg_stream_state *stream);
void ttg_surplus_add(struct ttg_races *races, struct ttg_surplus *surplus, struct ttg_access *increment);
/* The stream polls for the same value again. Returns whether it has shown that it reads the count. Accepts NULL. */
bool ttg_surplus_repeat(struct ttg_surplus *surplus, const struct ttg_stream_state *stream);
/* For an access that nothing else orders before that point. */
bool ttg_surplus_orders(const struct ttg_races *races, const struct ttg_access *earlier, uint32_t place,
                        const struct ttg_clock *clock);
void ttg_surpluses_free(struct ttg_races *races);

/* verdict.c */

/* Names and reports a conflict at range.address. `informed` is whether later began after earlier did. */
void ttg_report_conflict(struct ttg_races *races, const struct ttg_access *earlier, const struct ttg_access *later,
                         bool informed, struct ttg_range range);
void ttg_report_lost_update(struct ttg_races *races, const struct ttg_access *store, uint32_t value,
                            const struct ttg_access *other, struct ttg_range range);
