/* A run's events, kept for the replay: for each stream, its calls in program order.
 *
 * Nothing is kept of how the streams interleaved on the host. Addresses of data are dropped, so that a program has few
 * distinct operations. Each is stored once, and a call takes four bytes or fewer. */
#pragma once
#include "analysis/timing/store.h"
#include "plan/plan.h"

enum ttg_op_kind {
    TTG_OP_NOTHING,
    TTG_OP_CB_RESERVE, /* cb */
    TTG_OP_CB_PUSH,
    TTG_OP_CB_WAIT,
    TTG_OP_CB_POP,
    TTG_OP_TRANSFER,  /* transfer */
    TTG_OP_BARRIER,   /* barrier */
    TTG_OP_WORD_WAIT, /* word */
    TTG_OP_WORD_SET,
    TTG_OP_WORD_STORE, /* through a raw pointer */
    TTG_OP_FED_MATH,   /* math; the unpack stream has the bytes, and the math stream the rest */
    TTG_OP_MATH,       /* math, on what is in DST */
    TTG_OP_PACK,       /* pack */
    TTG_OP_INIT,
    TTG_OP_OWN_WORK, /* own_work; a short stretch has no site */
    TTG_OP_DST_ACQUIRE,
    TTG_OP_DST_COMMIT,
    TTG_OP_DST_WAIT,
    TTG_OP_DST_RELEASE,
    TTG_OP_DST_DRAIN,
    TTG_OP_COUNT_CHANGE, /* count */
    TTG_OP_COUNT_WAIT,
    TTG_OP_MAIL_SEND, /* mailbox */
    TTG_OP_MAIL_RECEIVE,
    TTG_OP_ZONE_BEGIN, /* zone */
    TTG_OP_ZONE_END,
};

/* What a transfer does to words that kernels wait on. */
enum ttg_signal {
    TTG_SIGNAL_NONE,
    TTG_SIGNAL_ADD,
    TTG_SIGNAL_STORE,
    TTG_SIGNAL_UNKNOWN, /* a short write, whose bytes are not in the log */
};

struct ttg_transfer_op {
    uint32_t bytes;
    uint32_t address, value; /* of a signal */
    uint8_t signal, byte_enables;
    uint8_t kind, flags, noc, vc, transaction;
    uint8_t stages;
    uint8_t from_accessor;
    uint8_t dram, bank;
    uint8_t burst; /* of a write that fills only part of one in DRAM: a hash of which, from 1 */
    uint8_t node_x, node_y;
    uint8_t low_x, low_y, high_x, high_y;
};

/* Every operand is in range. Unused bytes are zero. */
struct ttg_op {
    uint32_t kind, site;
    union {
        uint64_t all[4];
        struct {
            uint32_t index, pages;
        } cb;
        struct ttg_transfer_op transfer;
        struct {
            uint32_t stages, noc, transaction;
        } barrier;
        struct {
            uint32_t address, value, at_least;
        } word;
        struct {
            uint32_t kind, tiles, phases, sfpu_cycles;
            uint32_t unpacked_bytes;
        } math;
        struct {
            uint32_t bytes, accumulate;
        } pack;
        struct {
            uint32_t index;
            int32_t amount;
        } count;
        struct ttg_own_work own_work;
        uint32_t mailbox;
        uint32_t zone; /* a number in the table of names */
    };
};

enum { TTG_MAX_REPEATS = 256, TTG_MAX_OPS = 1 << 24, TTG_ZONE_NAME_BYTES = 48 };

struct ttg_call {
    uint32_t op : 24;
    uint32_t more : 8; /* repeats after the first */
};

struct ttg_calls {
    struct ttg_call *items;
    size_t count;
    uint32_t brief_blocks; /* own work that the next call may hide */
};

/* A word of L1 that is used as a semaphore. */
struct ttg_spooled_word {
    uint32_t core, address; /* the key */
    uint32_t initial;
    uint32_t logged; /* its value as far as the log has been read */
    bool updated;
    bool overwritten; /* by a short write, so its value at a wait says nothing of the initial one */
    bool waited;      /* since its last update; then the rest describe that wait */
    uint8_t stream;
    bool at_least;
    uint32_t wanted;
    size_t spare_call; /* the empty call after the wait */
};

struct ttg_spool {
    const struct ttg_plan *plan;
    struct ttg_budget budget;
    struct ttg_table ops, words, zone_names;
    struct ttg_calls calls[TTG_MAX_CORES][TTG_STREAMS];
};

/* The spool and its replay together use at most max_bytes. Returns NULL if memory is short. */
struct ttg_spool *ttg_spool_new(const struct ttg_plan *plan, size_t max_bytes);
void ttg_spool_free(struct ttg_spool *spool);

/* The event's kind, core and stream must be in range. One with impossible operands is dropped. A failure is left in
 * the budget, and ends the spooling. */
void ttg_spool_add(struct ttg_spool *spool, const struct ttg_event *event);

/* After the last event: a wait that a thread hung in, which is not in the log since it never ended. */
void ttg_spool_add_hung_wait(struct ttg_spool *spool, uint32_t core, uint32_t stream, struct ttg_condition wait);

static inline const struct ttg_op *ttg_spool_op(const struct ttg_spool *spool, struct ttg_call call)
{
    return (const struct ttg_op *)spool->ops.items + call.op;
}
