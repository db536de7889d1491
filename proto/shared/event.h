/* The event log: everything that a program does, in one order, for analysis to read. It is written only when
 * analysis is on, and never changes a run.
 *
 * An event that releases another thread is logged before its effect, and a wait is logged once it is satisfied. So
 * the log's order agrees with each stream's program order and with every dependency between streams. */
#pragma once
#include <stdatomic.h>

#include "proto/shared/finding.h"
#include "proto/shared/request.h"

/* The five processors of a core. The compute thread plays the last three. */
enum ttg_stream {
    TTG_STREAM_RISCV_0,
    TTG_STREAM_RISCV_1,
    TTG_STREAM_UNPACK,
    TTG_STREAM_MATH,
    TTG_STREAM_PACK,
    TTG_STREAMS
};

extern const char *const ttg_stream_names[TTG_STREAMS];

/* The three of compute, their semaphores, and the most operands that unpack can have queued for math. */
enum { TTG_TRISCS = 3, TTG_TRISC_SEMAPHORES = 8, TTG_FEEDS = 16 };

static inline enum ttg_processor ttg_stream_processor(uint32_t stream)
{
    return stream < TTG_DATA_MOVERS ? (enum ttg_processor)stream : TTG_COMPUTE;
}

/* The comments name the member of the union that each kind fills. */
enum ttg_event_kind {
    TTG_EVENT_START, /* a thread logs these two once */
    TTG_EVENT_FINISH,
    TTG_EVENT_CB_RESERVE, /* cb */
    TTG_EVENT_CB_PUSH,
    TTG_EVENT_CB_WAIT,
    TTG_EVENT_CB_POP,
    TTG_EVENT_ISSUE,     /* issue */
    TTG_EVENT_WORD_LAND, /* landing; logged by the router, under the issuer's core and stream */
    TTG_EVENT_BARRIER,   /* barrier */
    TTG_EVENT_WORD_WAIT, /* word */
    TTG_EVENT_WORD_SET,
    TTG_EVENT_WORD_PASSED, /* a wait for an exact value begins with the word above it */
    TTG_EVENT_LOAD,        /* access: through a raw pointer */
    TTG_EVENT_STORE,
    TTG_EVENT_STORE_BEGIN, /* a lone word, perhaps a flag, is about to be stored; its store event comes later */
    TTG_EVENT_UNPACK,      /* tiles */
    TTG_EVENT_FEED,        /* feed_bytes; the next math event that is fed takes it */
    TTG_EVENT_MATH,        /* math */
    TTG_EVENT_PACK,        /* tiles */
    TTG_EVENT_INIT,
    TTG_EVENT_OWN_WORK, /* own_work: since the stream's last call, in a timed run */
    TTG_EVENT_DST_ACQUIRE,
    TTG_EVENT_DST_COMMIT,
    TTG_EVENT_DST_WAIT,
    TTG_EVENT_DST_RELEASE,
    TTG_EVENT_DST_DRAIN,    /* math has waited for every release */
    TTG_EVENT_COUNT_CHANGE, /* count: a semaphore of compute */
    TTG_EVENT_COUNT_WAIT,
    TTG_EVENT_MAIL_SEND, /* mailbox */
    TTG_EVENT_MAIL_RECEIVE,
    TTG_EVENT_ZONE_BEGIN, /* zone */
    TTG_EVENT_ZONE_END,
    TTG_EVENT_KINDS,
};

enum ttg_math_kind {
    TTG_MATH_COPY,
    TTG_MATH_TRANSPOSE,
    TTG_MATH_ADD, /* or subtract */
    TTG_MATH_MULTIPLY,
    TTG_MATH_MATMUL,
    TTG_MATH_REDUCE,
    TTG_MATH_TILIZE, /* or untilize */
    TTG_MATH_SFPU,
    TTG_MATH_KINDS,
};

/* How many values the kernel compared a loaded word with, before its next access or call. */
enum ttg_comparisons { TTG_NO_BOUND, TTG_ONE_BOUND, TTG_MORE_BOUNDS };

/* Basic blocks of a kernel's code, and words of L1. */
struct ttg_own_work {
    uint64_t blocks, loads, stores;
};

struct ttg_event {
    uint8_t kind, stream;
    uint16_t core;
    uint32_t site;
    union {
        struct {
            uint32_t index, pages;
            uint32_t address; /* of the first page, by the caller's pointer */
        } cb;
        struct {
            struct ttg_request request;
            uint32_t serial; /* counts the thread's requests from 0 */
        } issue;
        /* A write of one aligned word, or an increment, reaches one core. */
        struct {
            uint32_t serial, core, address, before, after;
        } landing;
        struct {
            uint32_t stages; /* a mask */
            uint32_t noc, transaction;
        } barrier;
        struct {
            uint32_t address, value;
            uint32_t before; /* what a set replaced */
            uint8_t at_least;
            uint8_t atomic, combines; /* a set by an atomic operation; one that reads the word too */
        } word;
        struct {
            uint32_t address, bytes;
            uint32_t before, after; /* of a lone word */
            uint32_t bound;         /* what a lone load was compared with */
            uint8_t lone_word, polled;
            uint8_t comparisons; /* an enum ttg_comparisons */
        } access;
        /* count runs of bytes, each stride after the one before. */
        struct {
            uint32_t cb, address, bytes, count, stride;
            uint8_t source; /* unpack: 0 for SrcA, 1 for SrcB */
            uint8_t accumulate;
        } tiles;
        struct {
            uint32_t kind;
            uint32_t tiles; /* tile operations: for a matmul, tile products */
            uint32_t phases;
            uint32_t sfpu_cycles; /* for one tile */
            uint8_t fed;
        } math;
        uint32_t feed_bytes;
        struct ttg_own_work own_work;
        struct {
            uint32_t index;
            int32_t amount; /* the change, or the least value that was waited for */
        } count;
        uint32_t mailbox;
        char zone[48]; /* not terminated if it is full */
    };
};

enum { TTG_LOG_SLOTS = 1 << 15 };

/* Any number of writers and one reader. Zeroed memory is an empty log. */
struct ttg_log {
    _Alignas(64) _Atomic uint32_t claimed;
    _Alignas(64) _Atomic uint32_t consumed; /* a futex word for writers that find no room */
    _Atomic uint32_t writers_waiting;
    _Atomic uint32_t reader_call; /* a futex word for the reader */
    _Alignas(64) struct ttg_log_slot {
        _Atomic uint32_t stamp; /* its position plus one, once event is whole */
        struct ttg_event event;
    } slots[TTG_LOG_SLOTS];
};
_Static_assert(sizeof(struct ttg_log_slot) == 64, "a slot is one cache line");

/* Appends a few events in a row. Waits while the log is full. Returns false, with nothing written, if *stop becomes
 * non-zero meanwhile. */
bool ttg_log_append(struct ttg_log *log, const struct ttg_event *events, uint32_t count, const _Atomic uint32_t *stop);

/* Copies out up to capacity events from *position on, and advances it. Never blocks. */
uint32_t ttg_log_read(struct ttg_log *log, uint32_t *position, struct ttg_event *events, uint32_t capacity);

/* The reader's nap: until the log is filling up, ttg_log_call_reader is called or a short time has passed. */
void ttg_log_nap(struct ttg_log *log);
void ttg_log_call_reader(struct ttg_log *log);

/* Empties the log. Nobody else may be using it. */
void ttg_log_reset(struct ttg_log *log);
