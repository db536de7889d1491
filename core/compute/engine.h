/* The state of a core's compute engine, which its unpack, math and pack processors (core/triscs.h) share. */
#pragma once
#include "chip/faces.h"
#include "chip/math/tile_math.h"
#include "chip/sfpu/welford.h"
#include "core/cb.h"
#include "core/checks/watch_state.h"
#include "core/compute/vector/sfpu_table.h"
#include "ttk/compute.h"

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

/* The macro-op that an init leaves in the unpacker or the matrix unit, and that an operation then runs. A call
 * is described by the one that it needs. */
struct ttg_mop {
    enum ttg_mop_kind kind;
    uint32_t op, variant, flags; /* as ttk_init takes them */
    uint32_t site;
    /* Of the unpacker's call and its init. Only math knows which elementwise operation to name in a finding. */
    enum { TTG_FITS, TTG_MISFIT_REPORTED, TTG_MISFIT_FOR_MATH } fit;
};

struct ttg_unit_format {
    const struct ttg_format_info *format; /* NULL until it is configured */
    uint32_t site;
};

struct ttg_unpacker {
    struct ttg_mop mop;
    struct ttg_mop layout; /* a tilize or untilize mode, which stays on until its uninit */
};

/* Runs of L1 that have been checked and logged, and the format in which the unpacker takes them. */
struct ttg_source {
    const uint8_t *bytes, *marks; /* no marks unless the run keeps them */
    const struct ttg_format_info *format;
    uint32_t cb, address;
    uint32_t runs, run_bytes; /* tiles or rows */
    uint32_t stride;
    struct ttg_tile_shape shape; /* of each run, or of the tile that the rows make */
};

static inline size_t ttg_source_bytes(const struct ttg_source *source)
{
    return (size_t)source->runs * source->run_bytes;
}

/* What the unpacker gives math for one call. */
struct ttg_feed {
    struct ttg_mop call;    /* with the flags of the unpacker's init */
    struct ttg_source a, b; /* SrcA and SrcB, but a move always has `a`. One that is not used has no runs. */
    union {
        uint32_t broadcast_row;
        struct ttk_window window;
        struct ttg_lot {
            const uint32_t *values, *marks; /* 1024 of an untilize, as DST holds them */
        } lot;
    };
    struct ttg_mop wrong_init;
    uint32_t banks; /* that it takes in a source register */
    bool detached;  /* its sources lie in `copy`, since their pages have been popped */
    uint8_t *copy;
    size_t copy_bytes;
};

struct ttg_feeds {
    uint32_t given, taken;
    uint32_t banks; /* of those between */
};

/* The matrix unit. */
struct ttg_fpu {
    struct ttg_mop mop;
    const struct ttg_format_info *srca_format, *srcb_format; /* as math was told them */
    bool keeps_denormals;                                    /* and -0, in a plain move */
    bool reduces;                                            /* from a reduction's init to its uninit */
    struct ttg_product_chain chain;
    struct ttg_tile *chain_target;
    uint32_t chain_slot;
};

/* The vector unit, with what its registers keep from call to call. */
struct ttg_sfpu {
    bool ready;      /* an init has run */
    bool uses_table; /* of true functions, and so keeps a UInt16 in the low half of a word */
    struct ttg_welford welford;
    float carry[TTG_TILE_SIDE]; /* the last row of a scan */
    uint64_t prng;
};

struct ttg_packer {
    struct ttg_pack_settings settings;
    bool untilizes;
    bool switches_accumulation;           /* the kernel has set it, on or off */
    uint32_t block_columns, full_columns; /* of its untilizing init, or 0 */
    uint32_t mode_site, mask_site, accumulate_site;
    uint32_t last_cb;
};

/* What last gave a DST slot its values. A cleared slot has none, and reads as zeros. */
enum ttg_slot_state { TTG_SLOT_CLEARED, TTG_SLOT_WRITTEN, TTG_SLOT_REDUCED };

/* What the packer must know of a slot's words. Any other write ends it. */
struct ttg_slot_words {
    enum {
        TTG_WORDS_ORDINARY,
        TTG_WORDS_COPIED_UINT16,
        TTG_WORDS_OF_TABLE,
        TTG_WORDS_NARROW,
        TTG_WORDS_OF_VECTORS_ALONE, /* while the matrix unit was not set up to reduce */
        TTG_WORDS_SCALAR_REDUCED
    } kind;
    uint32_t site;
};

struct ttg_dst {
    uint32_t sections, capacity;
    uint32_t math_base, pack_base; /* the first slot of each side's section */
    uint32_t swapped;              /* the capacity, while each half is stored in the other's place */
    enum ttg_slot_state states[TTG_DST_SLOTS];
    struct ttg_slot_words words[TTG_DST_SLOTS];

    uint32_t commits, releases, commits_at_restart;
    uint32_t committed_bases[2]; /* of the last two commits */

    bool acquired, waited, packed; /* since the last commit, or release */
    uint32_t unacquired_write_site, pack_restart_site;
};

struct ttg_trisc_semaphore {
    uint32_t value, maximum;
};

/* The compute thread's own dealings with one circular buffer. */
struct ttg_cb_use {
    uint32_t waited, reserved; /* pages after the read pointer and the write pointer */
    uint32_t wait_site, reserve_site;
    uint32_t reserves; /* calls */
    uint32_t pushes;   /* pages */
    bool produces, consumes;
    bool holds_tiles;                     /* ttg_check_tile_pages has passed it */
    const struct ttg_format_info *format; /* once ttg_buffer_format has passed it */
};

/* Too large to clear at each launch. Nothing here is read until the rest of the engine says that it has been written.
 */
struct ttg_engine_storage {
    struct ttg_tile dst[TTG_DST_SLOTS], src_a, src_b;
    struct ttg_tile spared, spared_marks;                  /* matrix/faces.h */
    struct ttg_matmul_operand left, rights[TTG_DST_SLOTS]; /* SrcB and SrcA, as a matmul takes them */
    struct ttg_feed feeds[TTG_FEEDS];
    struct ttg_watch_storage watch;
    uint32_t *untilized_rows;
    size_t untilized_room;
};

struct ttg_engine {
    struct ttg_thread *thread;
    struct ttg_tile_math math, float16_math, int8_math;
    struct ttg_math_mode mode;
    bool skip_math;
    bool five_bit_exponents, has_uint16; /* as the formats of its buffers decide */

    bool configured[TTG_TRISCS]; /* by a full init */
    struct ttg_unit_format formats[TTK_PACKER + 1];
    struct ttg_unpacker unpacker;
    struct ttg_feeds feeds;
    struct ttg_fpu fpu;
    struct ttg_sfpu sfpu;
    /* Runs what a processor has listed for the vector unit, which comes before its next call. NULL if there is nothing.
     */
    void (*listed_work[TTG_STREAMS])(struct ttg_engine *engine);
    struct ttg_packer packer;
    struct ttg_dst dst;
    struct ttg_trisc_semaphore semaphores[TTG_TRISC_SEMAPHORES];
    struct ttg_condition semaphore_waits[TTG_TRISCS];
    struct ttg_cb_use cbs[TTG_MAX_CBS];
    struct ttg_watch_state watch;

    struct ttg_engine_storage storage; /* last, since the reset stops here */
};

/* A worker has one compute thread. */
extern struct ttg_engine ttg_engine;

/* Leaves the engine as a kernel finds it. */
void ttg_engine_reset(struct ttg_engine *engine, struct ttg_thread *thread);

static inline struct ttg_engine *ttg_engine_caught_up(const struct ttg_thread *thread)
{
    if (ttg_engine.listed_work[thread->stream])
        ttg_engine.listed_work[thread->stream](&ttg_engine);
    return &ttg_engine;
}

static inline struct ttg_engine *ttg_engine_enter(struct ttg_thread *thread)
{
    if (thread->processor != TTG_COMPUTE)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} makes a compute call in a data-movement kernel. Give the kernel the type compute.");
    return ttg_engine_caught_up(thread);
}

_Noreturn void ttg_engine_fail_processor(struct ttg_thread *thread, enum ttg_stream owner);

static inline struct ttg_engine *ttg_engine_enter_as(struct ttg_thread *thread, enum ttg_stream owner)
{
    if (thread->stream != owner)
        ttg_engine_fail_processor(thread, owner);
    return ttg_engine_caught_up(thread);
}

/* The first line of every exported compute call: of any of the three processors, or of one. */
#define TTG_ENGINE_ENTER() ttg_engine_enter(TTG_ENTER())
#define TTG_UNPACK_ENTER() ttg_engine_enter_as(TTG_ENTER(), TTG_STREAM_UNPACK)
#define TTG_MATH_ENTER() ttg_engine_enter_as(TTG_ENTER(), TTG_STREAM_MATH)
#define TTG_PACK_ENTER() ttg_engine_enter_as(TTG_ENTER(), TTG_STREAM_PACK)

static inline const struct ttk_cb_interface *ttg_packer_pointers(const struct ttg_engine *engine, uint32_t cb)
{
    return &engine->thread->all_cb_pointers[TTG_STREAM_PACK - TTG_STREAM_UNPACK][cb];
}

/* Divides DST into sections of that format's slots. It must hold no values. */
void ttg_engine_set_dst_format(struct ttg_engine *engine, enum ttg_dst_format format);

/* Whatever --unrounded has made of its words. */
static inline bool ttg_engine_has_wide_dst(const struct ttg_engine *engine)
{
    return engine->dst.capacity * engine->dst.sections < TTG_DST_SLOTS;
}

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

/* Logs the call in progress, if events are on. */
void ttg_engine_log(struct ttg_engine *engine, enum ttg_event_kind kind);

_Noreturn void ttg_engine_fail_out_of_memory(struct ttg_engine *engine);
