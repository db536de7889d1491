#include "client/metal/device/core_launch.h"

#include <string.h>

#include "client/metal/builds/token.h"

enum { WATCHER_ENABLED = 3, NO_REMOTE_BUFFERS = 0xFF, SEMAPHORE_STRIDE = 16 };

/* Each field has this value when its feature is unused. */
static const struct {
    enum ttg_layout_item item;
    uint32_t unused;
    const char *feature;
} lacking[] = {
    {TTG_AT_CROSS_NODE_BUFFERS, NO_REMOTE_BUFFERS, "cross-node dataflow buffers"},
    {TTG_AT_PREFETCHER_PIPES, NO_REMOTE_BUFFERS, "prefetcher pipes"},
    {TTG_AT_RELOAD_TABLE, 0, "kernels that reload their code"},
    {TTG_AT_SUB_DEVICE_X, 0, "sub-devices"},
    {TTG_AT_SUB_DEVICE_Y, 0, "sub-devices"},
};

static enum ttgrid_status check_features(const struct ttg_host_node *node, const struct ttg_arch *arch)
{
    /* With the watcher each list of arguments starts with its length. */
    if (ttg_host_node_field(node, TTG_AT_WATCHER) == WATCHER_ENABLED)
        return ttg_invalid(
            "ttgrid does not support tt-metal's watcher, and has checks of its own: unset TT_METAL_WATCHER");
    if (ttg_host_node_field(node, TTG_AT_FIRST_REMOTE_CB) < arch->cbs)
        return ttg_invalid("ttgrid does not support global circular buffers, which the program uses");
    for (size_t i = 0; i < sizeof lacking / sizeof *lacking; i++)
        if (node->layout->items[lacking[i].item].bytes > 0 &&
            ttg_host_node_field(node, lacking[i].item) != lacking[i].unused)
            return ttg_invalid("ttgrid does not support %s, which the program uses", lacking[i].feature);
    return TTGRID_OK;
}

/* What the host wrote at an offset in the kernel's configuration. NULL, and a size of 0, if it wrote nothing. */
static const uint8_t *written_at(const struct ttg_host_node *node, uint64_t offset, uint32_t *size)
{
    const uint64_t address = ttg_host_node_field(node, TTG_AT_CONFIG_BASE) + offset;
    *size = address % sizeof(uint32_t) == 0 ? ttg_host_node_written(node, address) : 0;
    return *size > 0 ? node->memory + address : NULL;
}

/* Arguments come first in the configuration, then semaphores, then circular buffers. */
static struct ttg_host_args read_args(const struct ttg_host_node *node, enum ttg_layout_item item)
{
    const uint64_t offset = ttg_host_node_field(node, item);
    uint32_t size;
    const void *words = written_at(node, offset, &size);
    if (offset >= ttg_host_node_field(node, TTG_AT_SEMAPHORES))
        return (struct ttg_host_args){0};
    return (struct ttg_host_args){words, size / (uint32_t)sizeof(uint32_t), (uint32_t)offset};
}

static enum ttgrid_status read_kernel(const struct ttg_host_node *node, uint32_t processor,
                                      struct ttg_host_kernel *kernel)
{
    kernel->token = written_at(node, ttg_host_node_field(node, TTG_AT_TEXT_0 + processor), &kernel->token_bytes);
    if (!ttg_is_token(kernel->token, kernel->token_bytes))
        return ttg_invalid("the host launched RISC-V code, which ttgrid cannot run: a kernel must be built from its "
                           "source, with the TT_METAL_RUNTIME_ROOT and TT_METAL_CACHE that ttgrid-run sets");
    kernel->id = (uint32_t)ttg_host_node_field(node, TTG_AT_KERNEL_ID_0 + processor);
    kernel->own = read_args(node, TTG_AT_OWN_ARGS_0 + processor);
    kernel->common = read_args(node, TTG_AT_COMMON_ARGS_0 + processor);
    return TTGRID_OK;
}

static void read_semaphores(const struct ttg_host_node *node, struct ttg_core_launch *launch)
{
    const uint64_t end = ttg_host_node_field(node, TTG_AT_CBS);
    uint64_t offset = ttg_host_node_field(node, TTG_AT_SEMAPHORES);
    for (uint32_t id = 0, size; id < TTG_SEMAPHORES && offset < end; id++, offset += SEMAPHORE_STRIDE) {
        const uint8_t *value = written_at(node, offset, &size);
        if (size != sizeof launch->semaphores[id])
            continue;
        memcpy(&launch->semaphores[id], value, size);
        launch->semaphore_mask |= 1U << id;
    }
}

/* Cores with the same kernels share a mask, which may name buffers that only some of them have. */
static void read_cbs(const struct ttg_host_node *node, const struct ttg_arch *arch, struct ttg_core_launch *launch)
{
    const uint64_t mask = ttg_host_node_field(node, TTG_AT_CB_MASK);
    uint32_t size;
    const uint8_t *table = written_at(node, ttg_host_node_field(node, TTG_AT_CBS), &size);
    for (size_t cb = 0; cb < arch->cbs && cb < size / sizeof *launch->cbs; cb++)
        if (mask >> cb & 1)
            memcpy(&launch->cbs[cb], table + cb * sizeof *launch->cbs, sizeof *launch->cbs);
}

enum ttgrid_status ttg_core_launch_read(const struct ttg_host_node *node, const struct ttg_arch *arch,
                                        struct ttg_core_launch *launch)
{
    *launch = (struct ttg_core_launch){0};
    enum ttgrid_status status = check_features(node, arch);
    for (uint32_t processor = 0; status == TTGRID_OK && processor < TTG_PROCESSORS; processor++)
        if (ttg_host_node_field(node, TTG_AT_ENABLES) >> processor & 1)
            status = read_kernel(node, processor, &launch->kernels[processor]);
    read_semaphores(node, launch);
    read_cbs(node, arch, launch);
    return status;
}

bool ttg_same_args(struct ttg_host_args a, struct ttg_host_args b)
{
    return a.count == b.count && (a.count == 0 || memcmp(a.words, b.words, a.count * sizeof *a.words) == 0);
}

/* Lists of single cores precede the common ones. */
static bool has_later_own_list(const struct ttg_core_launch *launches, uint32_t cores)
{
    for (uint32_t core = 0; core < cores; core++)
        for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
            if (launches[core].kernels[processor].own.offset != 0)
                return true;
    return false;
}

/* A common list is the same on every core of its kernel. One that is not may still be common to another kernel. */
static bool first_list_varies(const struct ttg_core_launch *launches, uint32_t cores, uint32_t core, uint32_t processor)
{
    const struct ttg_host_kernel *kernel = &launches[core].kernels[processor];
    for (uint32_t i = 0; i < cores && kernel->id != 0; i++) {
        const struct ttg_host_kernel *other = &launches[i].kernels[processor];
        if (other->id == kernel->id && !ttg_same_args(other->own, kernel->own))
            return true;
    }
    return false;
}

static void settle(struct ttg_host_kernel *kernel, bool first_is_not_common)
{
    /* The host refuses a kernel with more, so one of these lists is then another kernel's, or the same twice. */
    const bool too_many = kernel->own.count + kernel->common.count > TTG_MAX_RUNTIME_ARGS;
    if (kernel->common.offset == 0 && (first_is_not_common || too_many))
        kernel->common = (struct ttg_host_args){0};
    else if (kernel->own.offset == 0 && too_many)
        kernel->own = (struct ttg_host_args){0};
}

void ttg_settle_args(struct ttg_core_launch *launches, uint32_t cores)
{
    const bool first_is_own = has_later_own_list(launches, cores);
    for (uint32_t core = 0; core < cores; core++) {
        for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++) {
            struct ttg_host_kernel *kernel = &launches[core].kernels[processor];
            const bool in_doubt = kernel->common.offset == 0 && kernel->common.count > 0;
            settle(kernel, in_doubt && (first_is_own || first_list_varies(launches, cores, core, processor)));
        }
    }
}
