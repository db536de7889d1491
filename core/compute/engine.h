/* The state of the compute thread, which plays a core's unpack, math and pack processors.
 *
 * The three run side by side on the chip, so one that blocks must not hold up the others. Here the pack side's calls
 * go through a queue (pack_queue.h), an acquire blocks only when math next needs DST, and a wait that may depend on
 * the thread's own later calls blocks only when the unpacker next needs them. All else happens at the call. */
#pragma once
#include "chip/math/tile_math.h"
#include "chip/sfpu/welford.h"
#include "core/cb.h"
#include "core/checks/watch_state.h"
#include "core/compute/vector/sfpu_table.h"
#include "ttk/compute.h"

enum { TTG_DEFERRED_WAITS = 8, TTG_WINDOW_TILES = 2 * TTG_DST_SLOTS };

enum ttg_mop_kind {
    TTG_MOP_NONE,
    TTG_MOP_COPY,
    TTG_MOP_TRANSPOSE,
    TTG_MOP_UNARY_BCAST,
    TTG_MOP_BINARY,
    TTG_MOP_DEST_REUSE,
    TTG_MOP_MATMUL,
    TTG_MOP_REDUCE,
    TTG_MOP_TRANSPOSE_DEST,
    TTG_MOP_TILIZE,
    TTG_MOP_UNTILIZE,
    TTG_MOP_WINDOW,
};

/* The macro-op that an init leaves in the unpacker or the matrix unit, and that an operation then runs. */
struct ttg_mop {
    enum ttg_mop_kind kind;
    uint32_t op, variant, flags; /* as ttk_init takes them */
    uint32_t site;
};

struct ttg_unit_format {
    const struct ttg_format_info *format; /* NULL until it is configured */
    uint32_t site;
};

struct ttg_unpacker {
    struct ttg_mop mop;
    struct ttg_mop layout; /* a tilize or untilize mode, which stays on until its uninit */
    struct ttg_cb_step deferred_waits[TTG_DEFERRED_WAITS];
    uint32_t deferred_wait_count;
    uint32_t window_tiles; /* unpacked for pooling */
    bool has_tile_pointer; /* so the kernel may change an operand between two calls */
};

/* The matrix unit. */
struct ttg_fpu {
    struct ttg_mop mop;
    uint32_t window_tiles; /* reduced */
    struct ttg_product_chain chain;
    struct ttg_tile *chain_target;
    uint32_t chain_slot;
};

/* The vector unit, with what its registers keep from call to call. */
struct ttg_sfpu {
    bool ready; /* an init has run */
    struct ttg_welford welford;
    float carry[TTG_TILE_SIDE]; /* the last row of a scan */
    uint64_t prng;
};

struct ttg_packer {
    struct ttg_pack_settings settings;
    bool untilizes;
    uint32_t mode_site, mask_site, accumulate_site;
    uint32_t last_cb;
    uint32_t head, tail; /* of its queue */
};

/* What last gave a DST slot its values. A cleared slot has none, and reads as zeros. */
enum ttg_slot_state { TTG_SLOT_CLEARED, TTG_SLOT_WRITTEN, TTG_SLOT_REDUCED };

struct ttg_dst {
    uint32_t sections, capacity;
    uint32_t math_base, pack_base; /* the first slot of each side's section */
    uint32_t swapped;              /* the capacity, while each half is stored in the other's place */
    enum ttg_slot_state states[TTG_DST_SLOTS];

    /* Counts of calls, and of those releases that have left the queue. */
    uint32_t commits, releases, releases_done;
    uint32_t commits_at_restart, releases_at_restart;

    bool acquired, acquire_pending, waited;
    uint32_t pushing_section; /* one more than `releases` was at the last push inside a wait and release */
    uint32_t acquire_site, commit_site, wait_site, stray_release_site, unacquired_write_site;
};

/* The compute thread's own dealings with one circular buffer. */
struct ttg_cb_use {
    uint32_t waited, reserved; /* pages after the read pointer and the write pointer */
    uint32_t wait_site, reserve_site;
    uint32_t reserves; /* calls */
    uint32_t pushes;   /* pages, queued or not */
    bool produces, consumes;
    struct ttg_tile_shape small_tile; /* zeros if its tiles are whole */
};

/* A tile of a pooling window. On the chip, the unpacker would wait with it until math had taken the one before. */
struct ttg_window_tile {
    struct ttg_tile data, scaler, data_marks, scaler_marks;
    enum ttg_format format;
    uint32_t faces;
};

/* Too large to clear at each launch. Nothing here is read until the rest of the engine says that it has been written.
 */
struct ttg_engine_storage {
    struct ttg_tile dst[TTG_DST_SLOTS], src_a, src_b;
    struct ttg_matmul_operand left, rights[TTG_DST_SLOTS]; /* SrcB and SrcA, as a matmul takes them */
    struct ttg_window_tile window[TTG_WINDOW_TILES];
    struct ttg_watch_storage watch;
    struct ttg_pack_step *pack_steps;
    uint32_t *untilized_rows;
    size_t pack_step_room, untilized_room;
};

struct ttg_engine {
    struct ttg_thread *thread;
    struct ttg_tile_math math;
    struct ttg_math_mode mode;
    bool skip_math;

    bool started; /* by a full init */
    struct ttg_unit_format formats[TTK_PACKER + 1];
    struct ttg_unpacker unpacker;
    struct ttg_fpu fpu;
    struct ttg_sfpu sfpu;
    struct ttg_packer packer;
    struct ttg_dst dst;
    struct ttg_cb_use cbs[TTG_MAX_CBS];
    struct ttg_watch_state watch;

    struct ttg_engine_storage storage; /* last, since the reset stops here */
};

/* A worker has one compute thread. */
extern struct ttg_engine ttg_engine;

/* Leaves the engine as a kernel finds it. */
void ttg_engine_reset(struct ttg_engine *engine, struct ttg_thread *thread);

static inline struct ttg_engine *ttg_engine_enter(struct ttg_thread *thread)
{
    if (thread->processor != TTG_COMPUTE)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} makes a compute call in a data-movement kernel. Give the kernel the type compute.");
    return &ttg_engine;
}

/* The first line of every exported compute call. */
#define TTG_ENGINE_ENTER() ttg_engine_enter(TTG_ENTER())

static inline struct ttg_sfpu_mode ttg_sfpu_mode_of(const struct ttg_engine *engine)
{
    return (struct ttg_sfpu_mode){engine->mode.dst_format, engine->thread->chip->arch->mad};
}

/* Blames the call in progress, beside an earlier one. */
static inline struct ttg_blame ttg_engine_blame(const struct ttg_engine *engine, enum ttg_code code, uint32_t other)
{
    return (struct ttg_blame){code, engine->thread->site, other};
}

/* Fails with `unsupported` unless value < limit. */
void ttg_engine_check_argument(struct ttg_engine *engine, const char *name, uint32_t value, uint32_t limit);

/* Under --strict, notes that the call in progress departs from the textbook order. */
void ttg_engine_note_style(struct ttg_engine *engine, enum ttg_code code, const char *departure);

/* Does nothing unless events are on. */
void ttg_engine_log(struct ttg_engine *engine, enum ttg_event_kind kind, enum ttg_stream stream, uint32_t site);

_Noreturn void ttg_engine_fail_out_of_memory(struct ttg_engine *engine);
