#include "core/compute/rounding.h"

static void count(struct ttg_tally *tally, uint32_t site, uint32_t subject, uint32_t tiles)
{
    for (struct ttg_tally_entry *entry = tally->entries; entry < tally->entries + TTG_TALLY_SITES; entry++) {
        if (entry->site == 0 || entry->site == site) {
            *entry = (struct ttg_tally_entry){site, subject, entry->tiles + tiles};
            return;
        }
    }
}

static struct ttg_tally_entry busiest(const struct ttg_tally *tally)
{
    struct ttg_tally_entry best = {0};
    for (const struct ttg_tally_entry *entry = tally->entries; entry < tally->entries + TTG_TALLY_SITES; entry++)
        if (entry->tiles > best.tiles)
            best = *entry;
    return best;
}

uint8_t ttg_rounding_choose_phases(const struct ttg_engine *engine, uint32_t phases)
{
    return engine->thread->options.unrounded & (TTG_ROUNDING_FIDELITY | TTG_ROUNDING_REGISTERS) ? 4 : (uint8_t)phases;
}

void ttg_rounding_begin(struct ttg_engine *engine)
{
    const uint32_t left_out = engine->thread->options.unrounded;
    if (left_out == 0)
        return;
    engine->mode.phases = ttg_rounding_choose_phases(engine, engine->mode.phases);
    if (left_out & TTG_ROUNDING_REGISTERS) {
        ttg_tile_math_init_unrounded(&engine->math, engine->thread->options.isa);
        engine->float16_math = engine->math;
    }
}

void ttg_rounding_note_math(struct ttg_engine *engine, bool multiplies, uint32_t tiles)
{
    if (!engine->thread->options.unrounded)
        return;
    count(&engine->watch.results, engine->thread->site, 0, tiles);
    if (multiplies)
        count(&engine->watch.products, engine->thread->site, 0, tiles);
}

void ttg_rounding_note_register(struct ttg_engine *engine, uint32_t cb)
{
    if (engine->thread->options.unrounded)
        count(&engine->watch.registers, engine->thread->site, cb, 1);
}

static enum ttk_sfpu_function true_function(enum ttk_sfpu_function function)
{
    switch (function) {
    case TTK_SFPU_exp_approx_tile:
    case TTK_SFPU_exp_approx_unclamped_tile:
    case TTK_SFPU_exp_approx_piecewise_tile:
        return TTK_SFPU_exp_tile;
    case TTK_SFPU_gelu_approx_tile:
        return TTK_SFPU_gelu_tile;
    case TTK_SFPU_sigmoid_approx_tile:
        return TTK_SFPU_sigmoid_tile;
    case TTK_SFPU_tanh_approx_tile:
    case TTK_SFPU_tanh_approx_coarse_tile:
        return TTK_SFPU_tanh_tile;
    default:
        return function;
    }
}

enum ttk_sfpu_function ttg_rounding_choose_function(struct ttg_engine *engine, enum ttk_sfpu_function function)
{
    if (!(engine->thread->options.unrounded & TTG_ROUNDING_REGISTERS) || true_function(function) == function)
        return function;
    count(&engine->watch.approximations, engine->thread->site, true_function(function), 1);
    return true_function(function);
}

/* Returns whether there was one. */
static bool note_approximation(struct ttg_engine *engine)
{
    const struct ttg_tally_entry used = busiest(&engine->watch.approximations);
    if (used.site)
        ttg_report(engine->thread, TTG_NOTE, (struct ttg_blame){TTG_PRECISION_LOSS, used.site, 0},
                   "{0} runs the chip's coarse approximation of %s. Ask for the accurate function: in a kernel by its "
                   "template argument, and in an operation by its activation or math_approx_mode.",
                   ttg_sfpu_functions[used.subject].name);
    return used.site;
}

void ttg_rounding_end(struct ttg_engine *engine)
{
    static const char *const fidelities[] = {"LoFi", "HiFi2", "HiFi3", "HiFi4"};
    struct ttg_thread *thread = engine->thread;
    const uint32_t left_out = thread->options.unrounded;
    if (left_out == 0)
        return;
    const bool approximated = note_approximation(engine);
    const struct ttg_compute_config *config = &thread->launch->compute;
    const struct ttg_tally_entry product = busiest(&engine->watch.products), result = busiest(&engine->watch.results),
                                 cut = busiest(&engine->watch.registers);
    const bool low_fidelity = left_out & TTG_ROUNDING_FIDELITY && config->phases < 4 && product.site;
    const bool narrow_dst = left_out & TTG_ROUNDING_DST && !ttg_dst_is_wide(config->dst_format) && result.site;
    const char *fidelity = fidelities[(config->phases - 1) % 4];
    struct ttg_blame blame = {TTG_PRECISION_LOSS, low_fidelity ? product.site : result.site, 0};
    if (low_fidelity && narrow_dst)
        ttg_report(thread, TTG_NOTE, blame,
                   "{0} multiplies at %s into a 16-bit DST. Raise math_fidelity and turn on fp32_dest_acc_en.",
                   fidelity);
    else if (low_fidelity)
        ttg_report(thread, TTG_NOTE, blame, "{0} multiplies at %s. Raise math_fidelity.", fidelity);
    else if (narrow_dst)
        ttg_report(thread, TTG_NOTE, blame, "{0} rounds its results to a 16-bit DST. Turn on fp32_dest_acc_en.");
    if (left_out & TTG_ROUNDING_REGISTERS && cut.site)
        ttg_report(thread, TTG_NOTE, (struct ttg_blame){TTG_PRECISION_LOSS, cut.site, 0},
                   "{0} takes CB %u (Float32) through a source register, which keeps %s. To keep every bit, set "
                   "UnpackToDestFp32 for it, copy it to DST and compute with the SFPU.",
                   cut.subject, ttg_dst_is_wide(config->dst_format) ? "11 significant bits" : "8 significant bits");
    else if (left_out & TTG_ROUNDING_REGISTERS && result.site && !low_fidelity && !narrow_dst && !approximated)
        ttg_report(thread, TTG_NOTE, blame, "The matrix unit drops low bits as it adds, most often at {0}.");
}
