#include "core/compute/rounding.h"

enum { SITES = 64 };

/* How often each line has met one kind of rounding. Lines beyond the first SITES are not counted. */
struct tally {
    struct entry {
        uint32_t site, cb;
        uint64_t tiles;
    } entries[SITES];
};

static struct tally products, results, registers;

static void count(struct tally *tally, uint32_t site, uint32_t cb, uint32_t tiles)
{
    for (struct entry *entry = tally->entries; entry < tally->entries + SITES; entry++) {
        if (entry->site == 0 || entry->site == site) {
            *entry = (struct entry){site, cb, entry->tiles + tiles};
            return;
        }
    }
}

static struct entry busiest(const struct tally *tally)
{
    struct entry best = {0};
    for (const struct entry *entry = tally->entries; entry < tally->entries + SITES; entry++)
        if (entry->tiles > best.tiles)
            best = *entry;
    return best;
}

void ttg_rounding_begin(struct ttg_engine *engine)
{
    const uint32_t left_out = engine->thread->options.unrounded;
    if (left_out == 0)
        return;
    products = results = registers = (struct tally){0};
    if (left_out & (TTG_ROUNDING_FIDELITY | TTG_ROUNDING_REGISTERS))
        engine->mode.phases = 4;
    if (left_out & (TTG_ROUNDING_DST | TTG_ROUNDING_REGISTERS))
        engine->mode.dst_format = engine->setup.pack.dst_format = TTG_DST_FLOAT32;
    if (left_out & TTG_ROUNDING_REGISTERS)
        ttg_tile_math_init_unrounded(&engine->math, engine->thread->options.isa);
}

void ttg_rounding_note_math(struct ttg_engine *engine, bool multiplies, uint32_t tiles)
{
    if (!engine->thread->options.unrounded)
        return;
    count(&results, engine->thread->site, 0, tiles);
    if (multiplies)
        count(&products, engine->thread->site, 0, tiles);
}

void ttg_rounding_note_register(struct ttg_engine *engine, uint32_t cb)
{
    if (engine->thread->options.unrounded)
        count(&registers, engine->thread->site, cb, 1);
}

void ttg_rounding_end(struct ttg_engine *engine)
{
    static const char *const fidelities[] = {"LoFi", "HiFi2", "HiFi3", "HiFi4"};
    struct ttg_thread *thread = engine->thread;
    const uint32_t left_out = thread->options.unrounded;
    if (left_out == 0)
        return;
    const struct ttg_compute_config *config = &thread->launch->compute;
    const struct entry product = busiest(&products), result = busiest(&results), cut = busiest(&registers);
    const bool low_fidelity = left_out & TTG_ROUNDING_FIDELITY && config->phases < 4 && product.site;
    const bool narrow_dst = left_out & TTG_ROUNDING_DST && !config->fp32_dst && result.site;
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
                   cut.cb, config->fp32_dst ? "11 significant bits" : "8 significant bits");
    else if (left_out & TTG_ROUNDING_REGISTERS && result.site && !low_fidelity && !narrow_dst)
        ttg_report(thread, TTG_NOTE, blame, "The matrix unit drops low bits as it adds, most often at {0}.");
}
