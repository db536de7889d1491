#include "core/compute/setup.h"

#include <stdio.h>

#include "core/compute/buffer_checks.h"
#include "core/compute/habits.h"
#include "core/compute/rounding.h"
#include "core/compute/unpack/source.h"
#include "ttk/unpack.h"

/* What each init sets, and so what its operation relies on. TTG_MOP_NONE leaves a unit alone. */
static const struct init_effect {
    enum ttg_mop_kind unpack, math;
    uint32_t ops, variants; /* how many values of each are meaningful; 0 counts as 1 */
} effects[TTK_INIT_KIND_COUNT] = {
    [TTK_INIT_COPY] = {TTG_MOP_COPY, TTG_MOP_COPY, 0, 0},
    [TTK_INIT_TRANSPOSE] = {TTG_MOP_TRANSPOSE, TTG_MOP_COPY, 0, 0},
    [TTK_INIT_TILIZE] = {TTG_MOP_TILIZE, TTG_MOP_COPY, UINT32_MAX, 0},
    [TTK_INIT_UNTILIZE] = {TTG_MOP_UNTILIZE, TTG_MOP_COPY, 0, 0},
    [TTK_INIT_UNARY_BCAST] = {TTG_MOP_UNARY_BCAST, TTG_MOP_UNARY_BCAST, 0, 4},
    [TTK_INIT_BINARY] = {TTG_MOP_BINARY, TTG_MOP_BINARY, 3, 4},
    [TTK_INIT_DEST_REUSE] = {TTG_MOP_DEST_REUSE, TTG_MOP_DEST_REUSE, 3, 3},
    [TTK_INIT_MATMUL] = {TTG_MOP_MATMUL, TTG_MOP_MATMUL, UINT32_MAX, UINT32_MAX},
    [TTK_INIT_REDUCE] = {TTG_MOP_REDUCE, TTG_MOP_REDUCE, 3, 3},
    [TTK_INIT_WINDOW] = {TTG_MOP_WINDOW, TTG_MOP_NONE, 0, 0},
    [TTK_INIT_TRANSPOSE_DEST] = {TTG_MOP_NONE, TTG_MOP_TRANSPOSE_DEST, 0, 0},
    [TTK_INIT_PACK_UNTILIZE] = {TTG_MOP_NONE, TTG_MOP_NONE, UINT32_MAX, UINT32_MAX},
    [TTK_INIT_SFPU] = {TTG_MOP_NONE, TTG_MOP_NONE, TTK_SFPU_FUNCTION_COUNT, 0},
};

static const struct {
    const char *call, *init;
} mop_names[] = {
    [TTG_MOP_COPY] = {"copy_tile", "copy_tile_init"},
    [TTG_MOP_TRANSPOSE] = {"transpose_wh_tile", "transpose_wh_init_short"},
    [TTG_MOP_UNARY_BCAST] = {"unary_bcast", "unary_bcast_init"},
    [TTG_MOP_BINARY] = {"tiles", NULL},
    [TTG_MOP_DEST_REUSE] = {"binary_dest_reuse_tiles", "binary_dest_reuse_tiles_init"},
    [TTG_MOP_MATMUL] = {"a matmul", "mm_init_short or mm_block_init_short"},
    [TTG_MOP_REDUCE] = {"reduce_tile", "reduce_init"},
    [TTG_MOP_TRANSPOSE_DEST] = {"transpose_wh_dest", "transpose_wh_dest_init_short"},
    [TTG_MOP_TILIZE] = {"tilize_block", "tilize_init"},
    [TTG_MOP_UNTILIZE] = {"untilize_block", "untilize_init"},
    [TTG_MOP_WINDOW] = {"unpack_tilizeA_B_block", "tilizeA_B_reduce_init"},
};

static const char *const op_names[] = {"add", "sub", "mul"};
static const char *const broadcast_names[] = {"", "_bcast_cols", "_bcast_rows", "_bcast_scalar"};

struct name {
    char text[64];
};

TTG_SELDOM static struct name call_name(const struct ttg_mop *mop)
{
    static const char *const sides[] = {"NONE", "DEST_TO_SRCA", "DEST_TO_SRCB"};
    static const char *const pools[] = {"SUM", "AVG", "MAX"};
    static const char *const dims[] = {"REDUCE_ROW", "REDUCE_COL", "REDUCE_SCALAR"};
    static const char *const broadcasts[] = {"NONE", "COL", "ROW", "SCALAR"};
    const char *call = mop_names[mop->kind].call;
    struct name name;
    if (mop->kind == TTG_MOP_BINARY)
        snprintf(name.text, sizeof name.text, "%s_tiles%s", op_names[mop->op], broadcast_names[mop->variant]);
    else if (mop->kind == TTG_MOP_DEST_REUSE)
        snprintf(name.text, sizeof name.text, "%s<%s, %s>", call, op_names[mop->op], sides[mop->variant]);
    else if (mop->kind == TTG_MOP_REDUCE)
        snprintf(name.text, sizeof name.text, "%s<%s, %s>", call, pools[mop->op], dims[mop->variant]);
    else if (mop->kind == TTG_MOP_UNARY_BCAST)
        snprintf(name.text, sizeof name.text, "%s<%s>", call, broadcasts[mop->variant]);
    else
        snprintf(name.text, sizeof name.text, "%s", call);
    return name;
}

TTG_SELDOM static struct name init_name(const struct ttg_mop *mop)
{
    struct name name;
    if (mop->kind != TTG_MOP_BINARY)
        snprintf(name.text, sizeof name.text, "%s", mop_names[mop->kind].init);
    else if (mop->variant == TTK_BCAST_NONE)
        snprintf(name.text, sizeof name.text, "%s_tiles_init", op_names[mop->op]);
    else
        snprintf(name.text, sizeof name.text, "%s%s%s_init_short", op_names[mop->op],
                 mop->variant == TTK_BCAST_SCALAR && mop->op != TTK_ADD ? "_tiles" : "", broadcast_names[mop->variant]);
    return name;
}

static const struct init_effect *checked_effect(struct ttg_engine *engine, enum ttk_init_kind kind, uint32_t op,
                                                uint32_t variant)
{
    ttg_engine_check_argument(engine, "kind of init", kind, TTK_INIT_KIND_COUNT);
    const struct init_effect *effect = &effects[kind];
    ttg_engine_check_argument(engine, "operation", op, effect->ops ? effect->ops : 1);
    ttg_engine_check_argument(engine, "dimension or side", variant, effect->variants ? effect->variants : 1);
    return kind == TTK_INIT_UNARY_BCAST && variant == TTK_BCAST_NONE ? &effects[TTK_INIT_COPY] : effect;
}

static bool unpack_serves(const struct ttg_mop *set, const struct ttg_mop *needed)
{
    const uint32_t whole_transpose = TTK_TRANSPOSE_FACES | TTK_TRANSPOSE_WITHIN_FACES;
    if (needed->kind == TTG_MOP_TRANSPOSE && set->kind == TTG_MOP_COPY)
        return (set->flags & whole_transpose) == whole_transpose;
    return set->kind == needed->kind && (set->kind == TTG_MOP_MATMUL || set->variant == needed->variant);
}

static bool math_serves(const struct ttg_mop *set, const struct ttg_mop *needed)
{
    if (set->kind != needed->kind || set->kind == TTG_MOP_MATMUL || set->kind == TTG_MOP_COPY)
        return set->kind == needed->kind;
    if (set->variant != needed->variant)
        return false;
    return set->kind == TTG_MOP_REDUCE ? (set->op == TTK_POOL_MAX) == (needed->op == TTK_POOL_MAX)
                                       : set->op == needed->op;
}

TTG_SELDOM static void report_mop(struct ttg_engine *engine, const struct ttg_mop *call, const struct ttg_mop *set,
                                  const char *unit)
{
    const struct ttg_blame blame = ttg_engine_blame(engine, TTG_INIT_MISMATCH, set->site);
    if (set->kind != TTG_MOP_NONE)
        ttg_report(engine->thread, TTG_ERROR, blame, "{0} runs %s, but {1} last set the %s up for %s. Call %s first.",
                   call_name(call).text, unit, call_name(set).text, init_name(call).text);
    else
        ttg_report(engine->thread, TTG_ERROR, blame, "{0} runs %s, but %s the %s. Call %s first.", call_name(call).text,
                   set->site ? "the uninit at {1} has undone the set-up of" : "no init has set up", unit,
                   init_name(call).text);
}

static bool require_start(struct ttg_engine *engine)
{
    if (engine->configured[engine->thread->stream - TTG_STREAM_UNPACK])
        return true;
    ttg_report(engine->thread, TTG_ERROR, ttg_here(engine->thread, TTG_INIT_MISMATCH),
               "{0} uses the compute engine before it has been configured. Begin the kernel with "
               "compute_kernel_hw_startup or a full init, such as binary_op_init_common or mm_init.");
    memset(engine->configured, true, sizeof engine->configured);
    return false;
}

/* A block is worked through along its longer side, and Wormhole's program differs again if the other is 1. */
static uint32_t matmul_program(const struct ttg_engine *engine, uint32_t columns, uint32_t rows)
{
    const bool pairs = engine->thread->chip->arch->matmul_pairs_lines && columns > 1 && rows > 1;
    return (columns >= rows ? 1U : 0U) | (pairs ? 2U : 0U);
}

static void check_init_sizes(struct ttg_engine *engine, const struct ttg_mop *call, const struct ttg_mop *set)
{
    if (set->op == 0 || call->op == 0 || engine->thread->launch->stock)
        return;
    const struct ttg_blame blame = ttg_engine_blame(engine, TTG_INIT_MISMATCH, set->site);
    if (call->kind == TTG_MOP_TILIZE && call->op != set->op)
        ttg_report(
            engine->thread, TTG_ERROR, blame,
            "{0} tilizes rows of %u tile%s, but the unpacker steps from row to row by the %u of the init at {1}. "
            "Give both the same width.",
            call->op, ttg_plural(call->op), set->op);
    if (call->kind == TTG_MOP_MATMUL && call->variant != 0 &&
        matmul_program(engine, call->op, call->variant) != matmul_program(engine, set->op, set->variant))
        ttg_report(engine->thread, TTG_ERROR, blame,
                   "{0} multiplies a block with ct_dim %u and rt_dim %u, but the init at {1} was for %u and %u, which "
                   "reuses the operands in another order. Give both the same block.",
                   call->op, call->variant, set->op, set->variant);
}

void ttg_check_matmul_depth(struct ttg_engine *engine, const struct ttg_mop *call, uint32_t kt_dim)
{
    const struct ttg_mop *set = &engine->unpacker.mop;
    const uint32_t of_init = call->flags / TTK_KT_DIM;
    if (of_init != 0 && of_init != kt_dim * TTK_KT_DIM / TTK_KT_DIM && set->variant > set->op)
        ttg_report(engine->thread, TTG_ERROR, ttg_engine_blame(engine, TTG_INIT_MISMATCH, set->site),
                   "{0} multiplies a block with kt_dim %u. When rt_dim exceeds ct_dim, the unpacker steps from row to "
                   "row of in0 by the %u of the init at {1}. Give both the same block.",
                   kt_dim, of_init);
}

struct ttg_mop ttg_unpacker_call(struct ttg_engine *engine, enum ttk_init_kind kind, uint32_t op, uint32_t variant)
{
    const struct ttg_unpacker *unpacker = &engine->unpacker;
    struct ttg_mop call = {
        checked_effect(engine, kind, op, variant)->unpack, op, variant, 0, engine->thread->site, TTG_MISFIT_REPORTED};
    if (!require_start(engine))
        return call;
    call.fit = unpack_serves(&unpacker->mop, &call)                             ? TTG_FITS
               : call.kind == TTG_MOP_BINARY || call.kind == TTG_MOP_DEST_REUSE ? TTG_MISFIT_FOR_MATH
                                                                                : TTG_MISFIT_REPORTED;
    call.flags = call.fit == TTG_FITS ? unpacker->mop.flags : 0;
    if (call.fit == TTG_MISFIT_REPORTED)
        report_mop(engine, &call, &unpacker->mop, "unpacker");
    else if (call.fit == TTG_FITS && unpacker->layout.kind != TTG_MOP_NONE && unpacker->layout.kind != call.kind)
        ttg_report(engine->thread, TTG_ERROR, ttg_engine_blame(engine, TTG_INIT_MISMATCH, unpacker->layout.site),
                   "{0} runs %s while the unpacker is still in the mode that %s set at {1}. Call %s_uninit first.",
                   call_name(&call).text, init_name(&unpacker->layout).text,
                   unpacker->layout.kind == TTG_MOP_TILIZE   ? "tilize"
                   : unpacker->layout.kind == TTG_MOP_WINDOW ? "unpack_tilizeA_B"
                                                             : "untilize");
    else if (call.op != unpacker->mop.op || call.variant != unpacker->mop.variant)
        check_init_sizes(engine, &call, &unpacker->mop);
    return call;
}

/* Only the init of a transpose sets TTK_ACC_TO_DEST. That of a copy may transpose too, on purpose. */
void ttk_unpack_expect_copy(void)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    const struct ttg_mop *set = &engine->unpacker.mop;
    if (set->kind == TTG_MOP_COPY && set->flags & TTK_TRANSPOSE_FACES && set->flags & TTK_ACC_TO_DEST &&
        !engine->thread->launch->stock)
        report_mop(engine, &(struct ttg_mop){.kind = TTG_MOP_COPY},
                   &(struct ttg_mop){.kind = TTG_MOP_TRANSPOSE, .site = set->site}, "unpacker");
}

/* Whether math's call takes what the unpacker's has given. */
static bool takes(const struct ttg_mop *call, const struct ttg_mop *given)
{
    if (call->kind == TTG_MOP_COPY)
        return given->kind == TTG_MOP_COPY || given->kind == TTG_MOP_TRANSPOSE || given->kind == TTG_MOP_TILIZE ||
               given->kind == TTG_MOP_UNTILIZE;
    if (call->kind == TTG_MOP_REDUCE && given->kind == TTG_MOP_WINDOW)
        return true;
    return call->kind == given->kind && call->variant == given->variant &&
           (call->kind != TTG_MOP_MATMUL || call->op == given->op);
}

void ttg_require_math_init(struct ttg_engine *engine, const struct ttg_feed *feed, enum ttk_init_kind kind, uint32_t op,
                           uint32_t variant)
{
    const struct ttg_mop call = {.kind = checked_effect(engine, kind, op, variant)->math, .op = op, .variant = variant};
    if (feed && !takes(&call, &feed->call))
        ttg_fault(engine->thread, ttg_engine_blame(engine, TTG_TRISC_MISMATCH, feed->call.site),
                  "{0} runs %s on what {1} has unpacked for %s%s. Unpack and math must make the same calls.",
                  call_name(&call).text, call_name(&feed->call).text,
                  call.kind == feed->call.kind ? " of another shape" : "");
    if (feed && feed->call.fit == TTG_MISFIT_FOR_MATH)
        report_mop(engine, &call, &feed->wrong_init, "unpacker");
    if (math_serves(&engine->fpu.mop, &call) || (feed && feed->call.fit != TTG_FITS))
        return;
    if (call.kind != TTG_MOP_COPY || !feed || feed->a.runs == 0 || !ttg_goes_straight_to_dst(engine, &feed->a))
        report_mop(engine, feed && call.kind == TTG_MOP_COPY ? &feed->call : &call, &engine->fpu.mop, "matrix unit");
}

void ttg_require_pack_mode(struct ttg_engine *engine, bool untilize)
{
    if (!require_start(engine) || engine->packer.untilizes == untilize)
        return;
    ttg_report(engine->thread, TTG_ERROR, ttg_engine_blame(engine, TTG_INIT_MISMATCH, engine->packer.mode_site),
               "{0} packs %s, but the packer has been set for %s since {1}. Call %s first.",
               untilize ? "rows" : "tiles", untilize ? "tiles" : "rows",
               untilize ? "pack_untilize_dest_init" : "pack_untilize_uninit");
}

const struct ttg_format_info *ttg_unit_format(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb)
{
    static const struct {
        const char *verb, *name, *reconfig;
    } units[] = {
        [TTK_SRCA] = {"reads", "SrcA", "reconfig_data_format_srca"},
        [TTK_SRCB] = {"reads", "SrcB", "reconfig_data_format_srcb"},
        [TTK_PACKER] = {"writes", "the packer", "pack_reconfig_data_format"},
    };
    const struct ttg_format_info *actual = ttg_buffer_format(engine, cb);
    const struct ttg_unit_format *set = &engine->formats[unit];
    /* The hardware sees four bits of the code, in which Int32 and UInt32 agree. */
    if (!set->format || set->format->format % 16 == actual->format % 16)
        return actual;
    const bool same_words = ttg_habit_mixes_formats_of_32_bits(set->format, actual);
    const bool swapped = unit != TTK_PACKER && engine->unpacker.mop.kind == TTG_MOP_MATMUL;
    ttg_report(engine->thread, same_words ? TTG_WARNING : TTG_ERROR,
               ttg_engine_blame(engine, TTG_FORMAT_MISMATCH, set->site),
               "{0} %s CB %u (%s) through %s, which has been set for %s since {1}. Call %s first.%s", units[unit].verb,
               cb, actual->metal_name, units[unit].name, set->format->metal_name, units[unit].reconfig,
               swapped ? " A matmul takes in0 through SrcB and in1 through SrcA." : "");
    return same_words ? actual : set->format;
}

static const struct ttg_format_info *declared_format(const struct ttg_engine *engine, uint32_t cb)
{
    if (cb < TTG_MAX_CBS && engine->cbs[cb].format)
        return engine->cbs[cb].format;
    return ttg_habit_inits_an_absent_buffer(engine, cb) ? NULL : ttg_cb_format_info(engine->thread->cbs[cb].format);
}

static void set_format(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb)
{
    engine->formats[unit] = (struct ttg_unit_format){declared_format(engine, cb), engine->thread->site};
}

static void set_pack_mode(struct ttg_engine *engine, bool untilize)
{
    engine->packer.untilizes = untilize;
    engine->packer.mode_site = engine->thread->site;
}

static void reset_packer(struct ttg_engine *engine)
{
    struct ttg_pack_settings *pack = &engine->packer.settings;
    pack->edge_mask = TTG_DIM_NONE;
    pack->relu = TTG_RELU_NONE;
    pack->accumulate = false;
    set_pack_mode(engine, false);
}

void ttk_configure_unit(uint32_t cb_srca, uint32_t cb_srcb, uint32_t cb_out)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    bool *configured = &engine->configured[engine->thread->stream - TTG_STREAM_UNPACK];
    if (engine->thread->stream == TTG_STREAM_UNPACK) {
        engine->unpacker.layout.kind = TTG_MOP_NONE;
        set_format(engine, TTK_SRCA, cb_srca);
        set_format(engine, TTK_SRCB, cb_srcb);
    } else if (engine->thread->stream == TTG_STREAM_MATH) {
        engine->fpu.srca_format = declared_format(engine, cb_srca);
        engine->fpu.srcb_format = declared_format(engine, cb_srcb);
        engine->fpu.keeps_denormals = false;
    } else {
        set_format(engine, TTK_PACKER, cb_out);
        reset_packer(engine);
    }
    *configured = true;
    ttg_engine_log(engine, TTG_EVENT_INIT);
}

TTG_HOT void ttk_reconfig(enum ttk_unit unit, uint32_t old_cb, uint32_t new_cb)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    const enum ttg_stream stream = engine->thread->stream;
    ttg_engine_check_argument(engine, "unit", unit, TTK_PACKER + 1);
    if ((unit == TTK_PACKER) != (stream == TTG_STREAM_PACK) ||
        (old_cb != TTK_NO_CB && declared_format(engine, old_cb) == declared_format(engine, new_cb)))
        return;
    if (stream == TTG_STREAM_MATH) {
        *(unit == TTK_SRCA ? &engine->fpu.srca_format : &engine->fpu.srcb_format) = declared_format(engine, new_cb);
        engine->fpu.keeps_denormals = false;
        return;
    }
    if (unit == TTK_PACKER && engine->packer.settings.accumulate && ttg_dst_is_wide(engine->mode.dst_format))
        ttg_report(engine->thread, TTG_NOTE,
                   ttg_engine_blame(engine, TTG_L1_ACC_MISUSE, engine->packer.accumulate_site),
                   "{0} sets the pack format while L1 accumulation is on, since {1}. With a 32-bit DST, Wormhole "
                   "releases before March 2026 turn accumulation off here. Set the format first.");
    set_format(engine, unit, new_cb);
    ttg_engine_log(engine, TTG_EVENT_INIT);
}

/* These return whether the init concerns the unit. */

static bool init_unpacker(struct ttg_unpacker *unpacker, enum ttk_init_kind kind, struct ttg_mop mop)
{
    if (kind == TTK_UNINIT_TILIZE || kind == TTK_UNINIT_UNTILIZE) {
        if (unpacker->mop.kind == unpacker->layout.kind)
            unpacker->mop = (struct ttg_mop){.site = mop.site};
        unpacker->layout.kind = TTG_MOP_NONE;
        return true;
    }
    if (mop.kind != TTG_MOP_NONE)
        unpacker->mop = mop;
    if (mop.kind == TTG_MOP_TILIZE || mop.kind == TTG_MOP_UNTILIZE || mop.kind == TTG_MOP_WINDOW)
        unpacker->layout = mop;
    return mop.kind != TTG_MOP_NONE;
}

static bool init_math(struct ttg_engine *engine, enum ttk_init_kind kind, struct ttg_mop mop)
{
    if (kind == TTK_INIT_REDUCE || kind == TTK_UNINIT_REDUCE)
        engine->fpu.reduces = kind == TTK_INIT_REDUCE;
    if (mop.kind == TTG_MOP_NONE)
        return kind == TTK_INIT_SFPU;
    const uint32_t phases = mop.flags / TTK_PHASES % 8;
    ttg_engine_check_argument(engine, "fidelity", phases, 5);
    engine->mode.phases = ttg_rounding_choose_phases(engine, phases ? phases : engine->thread->launch->compute.phases);
    engine->fpu.mop = mop;
    if (mop.flags & TTK_KEEP_DENORMALS || (mop.kind != TTG_MOP_COPY && mop.kind != TTG_MOP_UNARY_BCAST))
        engine->fpu.keeps_denormals = mop.flags & TTK_KEEP_DENORMALS;
    return true;
}

static bool init_packer(struct ttg_engine *engine, enum ttk_init_kind kind, uint32_t op, uint32_t variant)
{
    switch (kind) {
    case TTK_INIT_REDUCE:
        engine->packer.settings.edge_mask = ttg_reduced_dim(variant);
        engine->packer.mask_site = engine->thread->site;
        return true;
    case TTK_UNINIT_REDUCE:
        engine->packer.settings.edge_mask = TTG_DIM_NONE;
        return true;
    case TTK_INIT_PACK_UNTILIZE:
        set_pack_mode(engine, true);
        engine->packer.block_columns = op;
        engine->packer.full_columns = variant;
        return true;
    case TTK_UNINIT_PACK_UNTILIZE:
        set_pack_mode(engine, false);
        return true;
    default:
        return false;
    }
}

TTG_HOT void ttk_init(enum ttk_init_kind kind, uint32_t op, uint32_t variant, uint32_t flags)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    const struct init_effect *effect = checked_effect(engine, kind, op, variant);
    const enum ttg_stream stream = engine->thread->stream;
    const struct ttg_mop mop = {stream == TTG_STREAM_UNPACK ? effect->unpack : effect->math,
                                op,
                                variant,
                                flags,
                                engine->thread->site,
                                TTG_FITS};
    engine->sfpu.ready |= kind == TTK_INIT_SFPU && stream != TTG_STREAM_UNPACK;
    if (stream == TTG_STREAM_UNPACK ? init_unpacker(&engine->unpacker, kind, mop)
        : stream == TTG_STREAM_MATH ? init_math(engine, kind, mop)
                                    : init_packer(engine, kind, op, variant))
        ttg_engine_log(engine, TTG_EVENT_INIT);
}
