#include "client/metal/device/assembly.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "chip/format.h"
#include "client/metal/device/core_launch.h"
#include "client/metal/observer/notes.h"

enum { LARGEST_ALIGNMENT_GAP = 64 };

struct assembler {
    const struct ttg_chip *chip;
    const struct ttg_core_launch *launches;
    struct ttgrid_program *program;
    const struct ttg_metal_kernel *kernels[TTG_MAX_CORES][TTG_PROCESSORS];
    uint64_t stack_end; /* of the circular buffers that lie on no tensor */
};

/* Cores that have something in common, as rectangles. */
struct group {
    struct ttgrid_range ranges[TTG_MAX_CORES];
    size_t count;
};

/* Cores must come row by row. */
static void join(struct group *group, struct ttg_xy core)
{
    struct ttgrid_range *last = group->count > 0 ? &group->ranges[group->count - 1] : NULL;
    if (last && last->y0 == core.y && last->x1 + 1 == core.x)
        last->x1++;
    else
        *(last = &group->ranges[group->count++]) = (struct ttgrid_range){core.x, core.y, core.x, core.y};
    if (group->count > 1 && last[-1].x0 == last->x0 && last[-1].x1 == last->x1 && last[-1].y1 + 1 == core.y) {
        last[-1].y1++;
        group->count--;
    }
}

/* Whether two cores have the same kernel on a processor, or the same CB or semaphore of an index. */
typedef bool alike_fn(const struct assembler *assembler, uint32_t index, uint32_t a, uint32_t b);
typedef enum ttgrid_status add_fn(const struct assembler *assembler, uint32_t index, uint32_t first,
                                  const struct group *group);

/* Adds each of `count` things once for every group of cores that have it alike. A core that lacks it is not even like
 * itself. */
static enum ttgrid_status add_grouped(const struct assembler *assembler, uint32_t count, alike_fn *alike, add_fn *add)
{
    enum ttgrid_status status = TTGRID_OK;
    struct group group;
    for (uint32_t index = 0; index < count; index++) {
        bool taken[TTG_MAX_CORES] = {false};
        for (uint32_t first = 0; first < assembler->chip->cores && status == TTGRID_OK; first++) {
            if (taken[first] || !alike(assembler, index, first, first))
                continue;
            group.count = 0;
            for (uint32_t core = first; core < assembler->chip->cores; core++) {
                if (!taken[core] && alike(assembler, index, first, core)) {
                    taken[core] = true;
                    join(&group, ttg_core_logical(assembler->chip, core));
                }
            }
            status = add(assembler, index, first, &group);
        }
    }
    return status;
}

/* ---- Kernels ---- */

static enum ttgrid_status find_kernels(struct assembler *assembler, struct ttg_metal_builds *builds,
                                       bool *has_user_kernel)
{
    *has_user_kernel = false;
    for (uint32_t core = 0; core < assembler->chip->cores; core++) {
        for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++) {
            const struct ttg_host_kernel *sent = &assembler->launches[core].kernels[processor];
            const struct ttg_metal_kernel **found = &assembler->kernels[core][processor];
            const enum ttgrid_status status =
                sent->token ? ttg_metal_builds_find(builds, sent->token, sent->token_bytes, found) : TTGRID_OK;
            if (status != TTGRID_OK)
                return status;
            *has_user_kernel |= *found && !(*found)->stock;
        }
    }
    return TTGRID_OK;
}

/* Distinct kernels can share a build, and differ only in their common arguments. */
static bool same_kernel(const struct assembler *assembler, uint32_t processor, uint32_t a, uint32_t b)
{
    return assembler->kernels[a][processor] && assembler->kernels[a][processor] == assembler->kernels[b][processor] &&
           ttg_same_args(assembler->launches[a].kernels[processor].common,
                         assembler->launches[b].kernels[processor].common);
}

static enum ttgrid_status add_kernel(const struct assembler *assembler, uint32_t processor, uint32_t first,
                                     const struct group *group)
{
    const struct ttg_metal_kernel *built = assembler->kernels[first][processor];
    const struct ttg_host_args common = assembler->launches[first].kernels[processor].common;
    struct ttgrid_kernel *kernel = ttg_metal_kernel_add(built, assembler->program, group->ranges, group->count);
    enum ttgrid_status status = ttgrid_kernel_add_common_args(kernel, common.words, common.count);
    for (uint32_t core = first; core < assembler->chip->cores && status == TTGRID_OK; core++) {
        const struct ttg_host_args own = assembler->launches[core].kernels[processor].own;
        const struct ttg_xy at = ttg_core_logical(assembler->chip, core);
        if (own.count > 0 && same_kernel(assembler, processor, first, core))
            status = ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){at.x, at.y, at.x, at.y}, own.words,
                                                    own.count);
    }
    for (size_t i = 0; i < built->scratchpad_count && status == TTGRID_OK; i++) {
        const struct ttg_scratchpad *pad = &built->scratchpads[i];
        if (pad->common_arg >= common.count)
            return ttg_invalid("the host gave %s no address for a scratchpad", built->source);
        status = ttgrid_program_add_scratch(assembler->program, group->ranges, group->count,
                                            common.words[pad->common_arg], pad->bytes);
    }
    return status;
}

/* ---- Circular buffers ---- */

/* Nothing says that a CB lies on a tensor. Those that do not are stacked upward from the first free address. */
static uint64_t find_stack_end(const struct assembler *assembler, uint64_t end)
{
    for (uint64_t before = 0; before != end;) {
        before = end;
        for (uint32_t core = 0; core < assembler->chip->cores; core++) {
            for (uint32_t index = 0; index < assembler->chip->arch->cbs; index++) {
                const struct ttg_host_cb *cb = &assembler->launches[core].cbs[index];
                if (cb->address <= end + LARGEST_ALIGNMENT_GAP)
                    end = MAX(end, (uint64_t)cb->address + cb->bytes);
            }
        }
    }
    return end;
}

/* A CB that no kernel's build describes is only ever moved as bytes. */
struct contents {
    uint8_t format;
    struct ttg_tile_shape tile;
};

static struct contents contents_of(const struct assembler *assembler, uint32_t core, uint32_t index)
{
    for (uint32_t processor = TTG_PROCESSORS; processor-- > 0;) {
        const struct ttg_metal_kernel *kernel = assembler->kernels[core][processor];
        if (kernel && kernel->cb_formats[index] != TTG_NO_FORMAT)
            return (struct contents){kernel->cb_formats[index], kernel->cb_tiles[index]};
    }
    return (struct contents){TTGRID_UINT8, TTG_FULL_TILE};
}

static bool same_cb(const struct assembler *assembler, uint32_t index, uint32_t a, uint32_t b)
{
    const struct ttg_host_cb *cb = &assembler->launches[a].cbs[index];
    if (cb->bytes == 0 || memcmp(cb, &assembler->launches[b].cbs[index], sizeof *cb) != 0)
        return false;
    const struct contents one = contents_of(assembler, a, index), other = contents_of(assembler, b, index);
    return memcmp(&one, &other, sizeof one) == 0;
}

static enum ttgrid_status add_cb(const struct assembler *assembler, uint32_t index, uint32_t first,
                                 const struct group *group)
{
    const struct ttg_host_cb *cb = &assembler->launches[first].cbs[index];
    const bool holds_data =
        cb->address >= assembler->stack_end || ttg_notes_in_l1_buffer(assembler->chip, first, cb->address);
    ttgrid_program_add_cb(assembler->program, group->ranges, group->count, cb->bytes, NULL);
    const struct contents contents = contents_of(assembler, first, index);
    ttgrid_program_add_cb_format(assembler->program, index, contents.format, cb->page_bytes);
    if (!ttg_tile_is_full(contents.tile)) {
        ttgrid_program_set_cb_tile(assembler->program, contents.tile.height, contents.tile.width);
        ttgrid_program_set_cb_faces(assembler->program, contents.tile.face_rows, contents.tile.faces);
    }
    return ttgrid_program_place_cb(assembler->program, cb->address, holds_data);
}

/* ---- Semaphores, which move to ttgrid's own addresses ---- */

static bool same_semaphore(const struct assembler *assembler, uint32_t id, uint32_t a, uint32_t b)
{
    const struct ttg_core_launch *one = &assembler->launches[a], *other = &assembler->launches[b];
    return (one->semaphore_mask & other->semaphore_mask) >> id & 1 && one->semaphores[id] == other->semaphores[id];
}

static enum ttgrid_status add_semaphore(const struct assembler *assembler, uint32_t id, uint32_t first,
                                        const struct group *group)
{
    return ttgrid_program_add_semaphore(assembler->program, id, group->ranges, group->count,
                                        assembler->launches[first].semaphores[id]);
}

static enum ttgrid_status add_all(const struct ttg_host_grid *grid, const struct ttg_core_launch *launches,
                                  struct ttg_metal_builds *builds, struct ttgrid_program *program,
                                  bool *has_user_kernel)
{
    const struct ttg_chip *chip = &grid->chip;
    struct assembler assembler = {.chip = chip, .launches = launches, .program = program};
    assembler.stack_end = find_stack_end(&assembler, grid->first_free);
    ttgrid_program_use_raw_memory(program);
    for (uint32_t bank = 0; bank < chip->cores; bank++) {
        const struct ttg_xy core = ttg_core_logical(chip, chip->core_of_l1_bank[bank]);
        ttgrid_program_add_l1_bank(program, (struct ttgrid_core){core.x, core.y});
    }
    enum ttgrid_status status = find_kernels(&assembler, builds, has_user_kernel);
    if (status == TTGRID_OK)
        status = add_grouped(&assembler, TTG_PROCESSORS, same_kernel, add_kernel);
    if (status == TTGRID_OK)
        status = add_grouped(&assembler, chip->arch->cbs, same_cb, add_cb);
    if (status == TTGRID_OK)
        status = add_grouped(&assembler, TTG_SEMAPHORES, same_semaphore, add_semaphore);
    return status;
}

enum ttgrid_status ttg_assemble(const struct ttg_host_grid *grid, const struct ttg_host_node *const *nodes,
                                struct ttg_metal_builds *builds, struct ttgrid_program *program, bool *has_user_kernel)
{
    struct ttg_core_launch *launches = calloc(grid->chip.cores, sizeof *launches);
    if (!launches)
        return ttg_no_memory();
    enum ttgrid_status status = TTGRID_OK;
    for (uint32_t core = 0; core < grid->chip.cores && status == TTGRID_OK; core++)
        if (nodes[core])
            status = ttg_core_launch_read(nodes[core], grid->chip.arch, &launches[core]);
    if (status == TTGRID_OK) {
        ttg_settle_args(launches, grid->chip.cores);
        status = add_all(grid, launches, builds, program, has_user_kernel);
    }
    free(launches);
    return status;
}
