#include "daemon/run/program.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "chip/format.h"
#include "chip/math/tile_math.h"
#include "daemon/memory/descriptions.h"
#include "daemon/run/kernel.h"
#include "plan/l1_fit.h"

struct planner {
    const struct ttg_chip *chip;
    const struct ttg_client_memory *memory;
    struct ttg_plan *plan;
    struct ttg_findings *findings;
    struct ttg_failure *failure;
    bool needs_modules;
    uint64_t cbs_end[TTG_MAX_CORES]; /* may pass 32 bits in a program that does not fit */
};

#define REFUSE(planner, ...) ttg_refuse((planner)->failure, TTG_BAD_INPUT, __VA_ARGS__)

static bool check_ranges(const struct planner *planner, Ttg__CoreRange *const *ranges, size_t count, const char *owner)
{
    struct ttg_xy grid = planner->chip->grid;
    for (size_t i = 0; i < count; i++) {
        const Ttg__CoreRange *range = ranges[i];
        if (range->x0 > range->x1 || range->y0 > range->y1 || range->x1 >= grid.x || range->y1 >= grid.y)
            return REFUSE(planner, "the cores [%u, %u, %u, %u] of %s are not a range within the %ux%u grid", range->x0,
                          range->y0, range->x1, range->y1, owner, grid.x, grid.y);
    }
    return true;
}

const Ttg__Kernel__RuntimeArgs *ttg_runtime_args(const struct ttg_chip *chip, const Ttg__Kernel *kernel, uint32_t core)
{
    for (size_t i = kernel->n_runtime_args; i-- > 0;)
        if (TTG_IS_ON(kernel->runtime_args[i], chip, core))
            return kernel->runtime_args[i];
    return NULL;
}

static bool check_arguments(const struct planner *planner, const Ttg__Kernel *kernel)
{
    size_t most = 0;
    for (size_t i = 0; i < kernel->n_runtime_args; i++) {
        const Ttg__Kernel__RuntimeArgs *args = kernel->runtime_args[i];
        if (!check_ranges(planner, args->core_ranges, args->n_core_ranges, kernel->source))
            return false;
        most = args->n_args > most ? args->n_args : most;
    }
    if (most + kernel->n_common_runtime_args > TTG_MAX_RUNTIME_ARGS)
        return REFUSE(planner, "%s has %zu runtime arguments, own and common, and the limit is %d", kernel->source,
                      most + kernel->n_common_runtime_args, TTG_MAX_RUNTIME_ARGS);
    return true;
}

static bool plan_kernel(struct planner *planner, const Ttg__Kernel *kernel)
{
    struct ttg_plan *plan = planner->plan;
    struct ttg_kernel_plan *planned = &plan->kernels[plan->kernel_count];
    if (!ttg_kernel_read(planner->chip, kernel, planned, planner->failure) ||
        !check_ranges(planner, kernel->core_ranges, kernel->n_core_ranges, kernel->source) ||
        !check_arguments(planner, kernel))
        return false;
    if (planner->needs_modules && (kernel->module[0] != '/' || strlen(kernel->module) >= TTG_MODULE_PATH_BYTES))
        return REFUSE(planner, "%s has not been built", kernel->source);
    for (uint32_t core = 0; core < planner->chip->cores; core++) {
        uint16_t *slot = &plan->cores[core].kernels[planned->processor];
        if (!TTG_IS_ON(kernel, planner->chip, core))
            continue;
        if (*slot != TTG_NO_KERNEL)
            return REFUSE(planner, "%s and %s both run on the %s processor of %s", plan->kernels[*slot].source,
                          kernel->source, ttg_processor_names[planned->processor], ttg_core_phrase(plan, core).text);
        *slot = (uint16_t)plan->kernel_count;
        const Ttg__Kernel__RuntimeArgs *args = ttg_runtime_args(planner->chip, kernel, core);
        plan->cores[core].arg_counts[planned->processor] = args ? (uint16_t)args->n_args : 0;
    }
    plan->kernel_count++;
    return true;
}

static bool plan_view(struct planner *planner, const Ttg__CircularBuffer *cb, const Ttg__CircularBuffer__View *view)
{
    const struct ttg_arch *arch = planner->chip->arch;
    if (view->index >= arch->cbs)
        return REFUSE(planner, "there is no CB %u: %s has CBs 0 to %u", view->index, arch->title, arch->cbs - 1);
    if (!ttg_cb_format_info(view->format))
        return REFUSE(planner, "the data format of CB %u is unknown", view->index);
    if (view->page_size == 0 || cb->total_size == 0 || cb->total_size % view->page_size != 0)
        return REFUSE(planner, "the total size of CB %u, %u bytes, must be a positive multiple of its page size, %u",
                      view->index, cb->total_size, view->page_size);
    struct ttg_tile_shape tile;
    if (!ttg_tile_read(view->tile, &tile, planner->failure))
        return false;
    for (uint32_t core = 0; core < planner->chip->cores; core++) {
        struct ttg_cb_config *config = &planner->plan->cores[core].cbs[view->index];
        if (!TTG_IS_ON(cb, planner->chip, core))
            continue;
        if (config->pages != 0)
            return REFUSE(planner, "CB %u is declared twice on %s", view->index,
                          ttg_core_phrase(planner->plan, core).text);
        *config = (struct ttg_cb_config){.address = (uint32_t)cb->address,
                                         .bytes = cb->total_size,
                                         .page_bytes = view->page_size,
                                         .pages = cb->total_size / view->page_size,
                                         .format = view->format,
                                         .on_tensor = cb->holds_data != 0,
                                         .tile = tile};
        if (!cb->holds_data)
            planner->cbs_end[core] = MAX(planner->cbs_end[core], cb->address + cb->total_size);
    }
    return true;
}

static bool is_free_l1(const struct planner *planner, uint64_t address, uint64_t bytes)
{
    const struct ttg_arch *arch = planner->chip->arch;
    return address % TTG_L1_ALIGNMENT == 0 && address >= arch->l1_first_free && address <= arch->l1_bytes &&
           bytes <= arch->l1_bytes - address;
}

static bool refuse_place(const struct planner *planner, const char *what, uint32_t number, uint64_t address)
{
    return REFUSE(
        planner, "%s %u cannot lie at %#" PRIx64 ": it must begin at a multiple of %d, and lie between %#x and %#x",
        what, number, address, TTG_L1_ALIGNMENT, planner->chip->arch->l1_first_free, planner->chip->arch->l1_bytes);
}

static bool check_cb_on_tensor(const struct planner *planner, const Ttg__CircularBuffer *cb)
{
    const struct ttg_buffer *buffer = ttg_memory_find(planner->memory, cb->buffer, planner->failure);
    if (!buffer)
        return false;
    if (ttg_in_dram(buffer) || buffer->address != cb->address || !cb->holds_data)
        return REFUSE(planner, "CB %u does not lie on tensor %s in L1", cb->views[0]->index, buffer->name);
    if (cb->total_size > buffer->bank_bytes)
        ttg_findings_report(planner->findings, TTG_L1_OVERFLOW, TTG_ERROR,
                            (struct ttg_parties){{ttg_site_of(buffer->map.cores[0], TTG_PROCESSORS, 0)}},
                            "CB %u has %u bytes, but it is placed on tensor %s, which has only %u on each core.",
                            cb->views[0]->index, cb->total_size, buffer->name, buffer->bank_bytes);
    return true;
}

/* One that holds no data may run past the end of L1, which is then a finding that says what takes the room. */
static bool check_cb_address(const struct planner *planner, const Ttg__CircularBuffer *cb)
{
    const bool is_sound = cb->holds_data ? is_free_l1(planner, cb->address, cb->total_size)
                                         : cb->address % TTG_L1_ALIGNMENT == 0 && cb->address <= INT64_MAX &&
                                               cb->address >= planner->chip->arch->l1_first_free;
    return is_sound || refuse_place(planner, "CB", cb->views[0]->index, cb->address);
}

static bool plan_cb(struct planner *planner, const Ttg__CircularBuffer *cb)
{
    if (cb->n_views == 0)
        return REFUSE(planner, "a circular buffer has no format descriptor");
    bool ok = check_ranges(planner, cb->core_ranges, cb->n_core_ranges, "a circular buffer") &&
              (cb->buffer ? check_cb_on_tensor(planner, cb) : check_cb_address(planner, cb));
    for (size_t i = 0; i < cb->n_views && ok; i++)
        ok = plan_view(planner, cb, cb->views[i]);
    return ok;
}

static bool overlap(struct ttg_region region, uint32_t address, uint32_t bytes)
{
    return region.address < (uint64_t)address + bytes && address < (uint64_t)region.address + region.bytes;
}

static bool is_vacant(const struct ttg_plan *plan, uint32_t core, struct ttg_region region)
{
    const struct ttg_core_plan *own = &plan->cores[core];
    const struct ttg_buffers *buffers = &plan->memory->l1_buffers;
    bool taken = false;
    for (uint32_t i = 0; i < own->scratch_count; i++)
        taken |= overlap(region, own->scratch[i].address, own->scratch[i].bytes);
    for (uint32_t cb = 0; cb < plan->chip->arch->cbs; cb++)
        taken |= overlap(region, own->cbs[cb].address, own->cbs[cb].bytes);
    for (uint32_t i = 0; i < buffers->count; i++)
        taken |= overlap(region, buffers->items[i]->address, buffers->items[i]->bank_bytes) &&
                 ttg_has_bank(&buffers->items[i]->map, core);
    return !taken;
}

static bool plan_scratch(const struct planner *planner, const Ttg__Scratch *scratch, uint32_t index)
{
    if (!check_ranges(planner, scratch->core_ranges, scratch->n_core_ranges, "scratch memory"))
        return false;
    if (scratch->bytes == 0 || !is_free_l1(planner, scratch->address, scratch->bytes))
        return refuse_place(planner, "scratch region", index, scratch->address);
    const struct ttg_region region = {scratch->address, scratch->bytes};
    for (uint32_t core = 0; core < planner->chip->cores; core++) {
        struct ttg_core_plan *own = &planner->plan->cores[core];
        if (!TTG_IS_ON(scratch, planner->chip, core))
            continue;
        if (own->scratch_count == TTG_MAX_SCRATCH)
            return REFUSE(planner, "a core may have at most %d scratch regions", TTG_MAX_SCRATCH);
        if (!is_vacant(planner->plan, core, region))
            return REFUSE(planner, "scratch region %u overlaps a circular buffer, a tensor or another region on %s",
                          index, ttg_core_phrase(planner->plan, core).text);
        own->scratch[own->scratch_count++] = region;
    }
    return true;
}

static bool plan_semaphores(const struct planner *planner, const Ttg__Run *run)
{
    uint32_t declared[TTG_MAX_CORES] = {0}, anywhere = 0, *addresses = planner->plan->semaphores;
    for (size_t i = 0; i < run->n_semaphores; i++) {
        const Ttg__Semaphore *semaphore = run->semaphores[i];
        if (semaphore->id >= TTG_SEMAPHORES)
            return REFUSE(planner, "there is no semaphore %u: a core has semaphores 0 to %d", semaphore->id,
                          TTG_SEMAPHORES - 1);
        if (!check_ranges(planner, semaphore->core_ranges, semaphore->n_core_ranges, "a semaphore"))
            return false;
        if (semaphore->address != 0 && !is_free_l1(planner, semaphore->address, TTG_L1_SEMAPHORE_STRIDE))
            return refuse_place(planner, "semaphore", semaphore->id, semaphore->address);
        if (anywhere >> semaphore->id & 1 && addresses[semaphore->id] != semaphore->address)
            return REFUSE(planner, "semaphore %u has two addresses", semaphore->id);
        anywhere |= 1U << semaphore->id;
        addresses[semaphore->id] = semaphore->address;
        for (uint32_t core = 0; core < planner->chip->cores; core++) {
            uint32_t bit = TTG_IS_ON(semaphore, planner->chip, core) ? 1U << semaphore->id : 0;
            if (declared[core] & bit)
                return REFUSE(planner, "semaphore %u is declared twice on %s", semaphore->id,
                              ttg_core_phrase(planner->plan, core).text);
            declared[core] |= bit;
        }
    }
    return true;
}

static bool read_l1_banks(const Ttg__Run *run, struct ttg_chip *chip, struct ttg_failure *failure)
{
    bool listed[TTG_MAX_CORES] = {false};
    for (size_t bank = 0; bank < run->n_l1_banks; bank++) {
        const uint32_t core = run->l1_banks[bank];
        if (run->n_l1_banks != chip->cores || core >= chip->cores || listed[core])
            return ttg_refuse(failure, TTG_BAD_INPUT, "the L1 banks must list each of the %u cores once", chip->cores);
        listed[core] = true;
        chip->core_of_l1_bank[bank] = (uint8_t)core;
        chip->l1_bank_of_core[core] = (uint8_t)bank;
    }
    return true;
}

static bool read_options(struct planner *planner, const Ttg__Options *options)
{
    planner->plan->shuffle_seed = options->shuffle_seed;
    const bool timed = options->time || options->trace || options->noc_trace || options->report;
    planner->plan->options = (struct ttg_launch_options){
        .events = options->check || timed || options->check_finite,
        .check_finite = options->check_finite && !options->skip_math,
        .check = options->check != 0,
        .time = timed,
        .strict = options->strict != 0,
        .shuffle = options->shuffle != 0,
        .fast_math = options->fast_math != 0,
        .isa = options->portable_math    ? TTG_ISA_PORTABLE
               : options->without_avx512 ? TTG_ISA_AVX2
                                         : TTG_ISA_AUTO,
        .skip_math = options->skip_math != 0,
        .marks = options->check && !options->skip_math,
        .unrounded = (uint8_t)options->unrounded,
    };
    if (!(options->timeout_s >= 0))
        return REFUSE(planner, "the timeout must not be negative");
    const Ttg__CoreRange *debugged = options->debug_core;
    if (debugged && (debugged->x0 >= planner->chip->grid.x || debugged->y0 >= planner->chip->grid.y))
        return REFUSE(planner, "the core to debug, (%u,%u), is outside the grid", debugged->x0, debugged->y0);
    return true;
}

bool ttg_program_plan(const Ttg__Run *run, const struct ttg_client_memory *memory, struct ttg_chip *chip,
                      struct ttg_plan *plan, struct ttg_findings *findings, struct ttg_failure *failure)
{
    struct planner planner = {.chip = chip, .memory = memory, .plan = plan, .findings = findings, .failure = failure};
    *chip = *memory->chip;
    plan->chip = chip;
    plan->memory = &memory->view;
    plan->raw_memory = run->raw_memory;
    for (uint32_t core = 0; core < chip->cores; core++) {
        for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
            plan->cores[core].kernels[processor] = TTG_NO_KERNEL;
        planner.cbs_end[core] = chip->arch->l1_first_free;
    }
    if (!run->options)
        return REFUSE(&planner, "the request to run has no options");
    planner.needs_modules = !run->options->validate_only;
    bool ok = ttg_kernel_count_is_allowed(run->n_kernels, failure) && read_options(&planner, run->options) &&
              read_l1_banks(run, chip, failure) && plan_semaphores(&planner, run);
    for (size_t i = 0; i < run->n_kernels && ok; i++)
        ok = plan_kernel(&planner, run->kernels[i]);
    for (size_t i = 0; i < run->n_cbs && ok; i++)
        ok = plan_cb(&planner, run->cbs[i]);
    for (uint32_t i = 0; i < run->n_scratch && ok; i++)
        ok = plan_scratch(&planner, run->scratch[i], i);
    for (uint32_t core = 0; core < chip->cores && ok; core++)
        if (ttg_l1_fits(plan, core, planner.cbs_end[core], findings))
            plan->cores[core].cbs_end = (uint32_t)planner.cbs_end[core];
    return ok;
}
