#include "daemon/run/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chip/format.h"
#include "chip/math/tile_math.h"
#include "plan/codes.h"

struct planner {
    const struct ttg_chip *chip;
    const struct ttg_client_memory *memory;
    struct ttg_plan *plan;
    struct ttg_findings *findings;
    struct ttg_failure *failure;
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
    if (kernel->n_compile_time_args > TTG_MAX_COMPILE_TIME_ARGS)
        return REFUSE(planner, "%s has %zu compile-time arguments, and the limit is %d", kernel->source,
                      kernel->n_compile_time_args, TTG_MAX_COMPILE_TIME_ARGS);
    return true;
}

static bool read_compute(const struct planner *planner, const Ttg__Kernel *kernel, struct ttg_compute_config *config)
{
    const Ttg__ComputeConfig *given = kernel->compute;
    *config = (struct ttg_compute_config){.phases = 4};
    if (!given)
        return true;
    if (given->phases > 4)
        return REFUSE(planner, "the math fidelity of %s is unknown", kernel->source);
    *config = (struct ttg_compute_config){.phases = given->phases ? given->phases : 4,
                                          .fp32_dst = given->fp32_dest_acc_en != 0,
                                          .full_sync = given->dst_full_sync_en != 0,
                                          .approximate = given->math_approx_mode != 0,
                                          .precise_bfp = given->bfp8_pack_precise != 0};
    for (size_t i = 0; i < given->n_unpack_to_dest_cbs; i++) {
        if (given->unpack_to_dest_cbs[i] >= planner->chip->arch->cbs)
            return REFUSE(planner, "unpack_to_dest_mode of %s names CB %u, which does not exist", kernel->source,
                          given->unpack_to_dest_cbs[i]);
        config->unpack_to_dest |= 1ULL << given->unpack_to_dest_cbs[i];
    }
    return true;
}

static bool plan_kernel(struct planner *planner, const Ttg__Kernel *kernel)
{
    struct ttg_plan *plan = planner->plan;
    if ((uint32_t)kernel->processor >= TTG_PROCESSORS || kernel->noc >= TTG_NOCS)
        return REFUSE(planner, "the processor or NoC of %s is unknown", kernel->source);
    struct ttg_kernel_plan *planned = &plan->kernels[plan->kernel_count];
    *planned = (struct ttg_kernel_plan){
        .source = kernel->source, .processor = (enum ttg_processor)kernel->processor, .noc = kernel->noc};
    if (!check_ranges(planner, kernel->core_ranges, kernel->n_core_ranges, kernel->source) ||
        !check_arguments(planner, kernel) || !read_compute(planner, kernel, &planned->compute))
        return false;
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

static bool plan_view(struct planner *planner, const Ttg__CircularBuffer *cb, const Ttg__CircularBuffer__View *view,
                      uint32_t address)
{
    const struct ttg_arch *arch = planner->chip->arch;
    if (view->index >= arch->cbs)
        return REFUSE(planner, "there is no CB %u: %s has CBs 0 to %u", view->index, arch->title, arch->cbs - 1);
    if (!ttg_format_info(view->format))
        return REFUSE(planner, "the data format of CB %u is unknown", view->index);
    if (view->page_size == 0 || cb->total_size == 0 || cb->total_size % view->page_size != 0)
        return REFUSE(planner, "the total size of CB %u, %u bytes, must be a positive multiple of its page size, %u",
                      view->index, cb->total_size, view->page_size);
    for (uint32_t core = 0; core < planner->chip->cores; core++) {
        struct ttg_cb_config *config = &planner->plan->cores[core].cbs[view->index];
        if (!TTG_IS_ON(cb, planner->chip, core))
            continue;
        if (config->pages != 0)
            return REFUSE(planner, "CB %u is declared twice on %s", view->index,
                          ttg_core_phrase(planner->plan, core).text);
        *config = (struct ttg_cb_config){
            address, cb->total_size, view->page_size, cb->total_size / view->page_size, view->format, cb->buffer != 0};
    }
    return true;
}

/* A CB has one address on all of its cores, above whatever any of them has so far. */
static uint32_t stack_cb(struct planner *planner, const Ttg__CircularBuffer *cb)
{
    uint64_t address = 0;
    for (uint32_t core = 0; core < planner->chip->cores; core++)
        if (TTG_IS_ON(cb, planner->chip, core) && planner->cbs_end[core] > address)
            address = planner->cbs_end[core];
    address = ttg_round_up(address, planner->chip->arch->dram_alignment);
    for (uint32_t core = 0; core < planner->chip->cores; core++)
        if (TTG_IS_ON(cb, planner->chip, core))
            planner->cbs_end[core] = address + cb->total_size;
    return (uint32_t)address;
}

static bool plan_cb(struct planner *planner, const Ttg__CircularBuffer *cb)
{
    if (cb->n_views == 0)
        return REFUSE(planner, "a circular buffer has no format descriptor");
    if (!check_ranges(planner, cb->core_ranges, cb->n_core_ranges, "a circular buffer"))
        return false;
    const struct ttg_buffer *buffer =
        cb->buffer ? ttg_memory_find(planner->memory, cb->buffer, planner->failure) : NULL;
    if (cb->buffer && !buffer)
        return false;
    if (buffer && buffer->map.memory == TTG_DRAM_INTERLEAVED)
        return REFUSE(planner, "CB %u is placed on tensor %s, which is not in L1", cb->views[0]->index, buffer->name);
    if (buffer && cb->total_size > buffer->bank_bytes)
        ttg_findings_report(planner->findings, TTG_L1_OVERFLOW, TTG_ERROR,
                            (struct ttg_parties){{ttg_site_of(buffer->map.cores[0], TTG_PROCESSORS, 0)}},
                            "CB %u has %u bytes, but it is placed on tensor %s, which has only %u on each core.",
                            cb->views[0]->index, cb->total_size, buffer->name, buffer->bank_bytes);
    uint32_t address = buffer ? buffer->address : stack_cb(planner, cb);
    for (size_t i = 0; i < cb->n_views; i++)
        if (!plan_view(planner, cb, cb->views[i], address))
            return false;
    return true;
}

static char *describe_l1(const struct planner *planner, uint32_t core)
{
    const struct ttg_arch *arch = planner->chip->arch;
    const struct ttg_buffers *buffers = &planner->memory->view.l1_buffers;
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fprintf(out, "L1 of %s, %u KiB:\n  0x%06x %9.1f KiB  firmware\n", ttg_core_phrase(planner->plan, core).text,
            arch->l1_bytes / 1024, 0, arch->l1_first_free / 1024.0);
    for (uint32_t cb = 0; cb < arch->cbs; cb++) {
        const struct ttg_cb_config *config = &planner->plan->cores[core].cbs[cb];
        if (config->pages != 0 && !config->on_tensor)
            fprintf(out, "  0x%06x %9.1f KiB  CB %u, %u pages of %u bytes\n", config->address, config->bytes / 1024.0,
                    cb, config->pages, config->page_bytes);
    }
    for (uint32_t i = 0; i < buffers->count; i++)
        if (ttg_has_bank(&buffers->items[i]->map, core))
            fprintf(out, "  0x%06x %9.1f KiB  tensor %s\n", buffers->items[i]->address,
                    buffers->items[i]->bank_bytes / 1024.0, buffers->items[i]->name);
    fclose(out);
    return text;
}

struct l1_user {
    uint32_t bytes;
    char name[TTG_NAME_BYTES + 8];
};

enum { NAMED_USERS = 3 };

static void rank_user(struct l1_user largest[NAMED_USERS], struct l1_user user)
{
    for (uint32_t i = 0; i < NAMED_USERS; i++) {
        if (user.bytes > largest[i].bytes) {
            memmove(&largest[i + 1], &largest[i], (NAMED_USERS - 1 - i) * sizeof user);
            largest[i] = user;
            return;
        }
    }
}

static void name_largest_users(const struct planner *planner, uint32_t core, struct ttg_finding *finding)
{
    const struct ttg_cb_config *cbs = planner->plan->cores[core].cbs;
    const struct ttg_buffers *buffers = &planner->memory->view.l1_buffers;
    struct l1_user largest[NAMED_USERS] = {0}, user;
    for (uint32_t cb = 0; cb < planner->chip->arch->cbs; cb++) {
        bool first_view = ttg_plan_cb_at(planner->plan, core, cbs[cb].address) == cb;
        user.bytes = first_view && !cbs[cb].on_tensor ? cbs[cb].bytes : 0;
        snprintf(user.name, sizeof user.name, "CB %u", cb);
        rank_user(largest, user);
    }
    for (uint32_t i = 0; i < buffers->count; i++) {
        user.bytes = ttg_has_bank(&buffers->items[i]->map, core) ? buffers->items[i]->bank_bytes : 0;
        snprintf(user.name, sizeof user.name, "tensor %s", buffers->items[i]->name);
        rank_user(largest, user);
    }
    for (uint32_t i = 0; i < NAMED_USERS && largest[i].bytes > 0; i++) {
        size_t length = strlen(finding->text);
        bool last = i + 1 == NAMED_USERS || largest[i + 1].bytes == 0;
        const char *opening = last ? " The largest user is" : " The largest users are";
        snprintf(finding->text + length, sizeof finding->text - length, "%s %s (%" PRIu64 " KiB)%s",
                 i == 0 ? opening : (last ? " and" : ","), largest[i].name, ttg_divide_up(largest[i].bytes, 1024),
                 last ? "." : "");
    }
}

static void check_fit(struct planner *planner, uint32_t core)
{
    const struct ttg_arch *arch = planner->chip->arch;
    const struct ttg_buffers *buffers = &planner->memory->view.l1_buffers;
    uint32_t ceiling = arch->l1_bytes;
    for (uint32_t i = buffers->count; i-- > 0;)
        if (ttg_has_bank(&buffers->items[i]->map, core))
            ceiling = buffers->items[i]->address;
    if (planner->cbs_end[core] <= ceiling) {
        planner->plan->cores[core].cbs_end = (uint32_t)planner->cbs_end[core];
        return;
    }
    struct ttg_finding finding = ttg_finding_make(
        TTG_L1_OVERFLOW, TTG_ERROR, (struct ttg_parties){{ttg_site_of(core, TTG_PROCESSORS, 0)}},
        "The program needs %" PRIu64 " KiB more L1 than a core has: its circular buffers take %" PRIu64
        " KiB, and the firmware and tensors leave %u KiB.",
        ttg_divide_up(planner->cbs_end[core] - ceiling, 1024),
        ttg_divide_up(planner->cbs_end[core] - arch->l1_first_free, 1024), (ceiling - arch->l1_first_free) / 1024);
    name_largest_users(planner, core, &finding);
    ttg_findings_add(planner->findings, &finding, describe_l1(planner, core));
}

static bool check_semaphores(const struct planner *planner, const Ttg__Run *run)
{
    uint32_t declared[TTG_MAX_CORES] = {0};
    for (size_t i = 0; i < run->n_semaphores; i++) {
        const Ttg__Semaphore *semaphore = run->semaphores[i];
        if (semaphore->id >= TTG_SEMAPHORES)
            return REFUSE(planner, "there is no semaphore %u: a core has semaphores 0 to %d", semaphore->id,
                          TTG_SEMAPHORES - 1);
        if (!check_ranges(planner, semaphore->core_ranges, semaphore->n_core_ranges, "a semaphore"))
            return false;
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

static bool read_options(struct planner *planner, const Ttg__Options *options)
{
    planner->plan->shuffle_seed = options->shuffle_seed;
    planner->plan->options = (struct ttg_launch_options){
        .events = options->check || options->time || options->trace || options->noc_trace || options->report,
        .check = options->check != 0,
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
    for (size_t i = 0; i < options->n_suppressions; i++)
        if (ttg_code_find(options->suppressions[i]->code) == TTG_CODES)
            return REFUSE(planner, "cannot suppress \"%s\", which is not the code of a finding",
                          options->suppressions[i]->code);
    if (!(options->timeout_s >= 0))
        return REFUSE(planner, "the timeout must not be negative");
    const Ttg__CoreRange *debugged = options->debug_core;
    if (debugged && (debugged->x0 >= planner->chip->grid.x || debugged->y0 >= planner->chip->grid.y))
        return REFUSE(planner, "the core to debug, (%u,%u), is outside the grid", debugged->x0, debugged->y0);
    return true;
}

bool ttg_program_plan(const Ttg__Run *run, const struct ttg_client_memory *memory, struct ttg_plan *plan,
                      struct ttg_findings *findings, struct ttg_failure *failure)
{
    struct planner planner = {
        .chip = memory->chip, .memory = memory, .plan = plan, .findings = findings, .failure = failure};
    plan->chip = memory->chip;
    plan->memory = &memory->view;
    plan->kernel_count = 0;
    for (uint32_t core = 0; core < plan->chip->cores; core++) {
        plan->cores[core] = (struct ttg_core_plan){.kernels = {TTG_NO_KERNEL, TTG_NO_KERNEL, TTG_NO_KERNEL}};
        planner.cbs_end[core] = plan->chip->arch->l1_first_free;
    }
    if (!run->options)
        return REFUSE(&planner, "the request to run has no options");
    if (run->n_kernels > TTG_MAX_KERNELS)
        return REFUSE(&planner, "the program has %zu kernels, and the limit is %d", run->n_kernels, TTG_MAX_KERNELS);
    bool ok = read_options(&planner, run->options) && check_semaphores(&planner, run);
    for (size_t i = 0; i < run->n_kernels && ok; i++)
        ok = plan_kernel(&planner, run->kernels[i]);
    for (size_t i = 0; i < run->n_cbs && ok; i++)
        ok = plan_cb(&planner, run->cbs[i]);
    for (uint32_t core = 0; core < plan->chip->cores && ok; core++)
        check_fit(&planner, core);
    return ok;
}
