#include "plan/landmarks.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* No file in a tree gives its version, so each release is known by a header under tt_metal/ that it was the first to
 * have. That also dates a checkout that lies between two releases. */
static const struct {
    uint32_t release;
    const char *header;
} landmarks[] = {
    {810, "hw/inc/api/dataflow/dfb_access.h"},
    {800, "hw/inc/api/semaphore.h"},
    {790, "hw/inc/api/compute/topk.h"},
    {780, "hw/inc/api/compute/eltwise_unary/mac.h"},
    {770, "hw/inc/api/compute/situ_glu.h"},
    {760, "hw/inc/api/compute/src_order.h"},
    {750, "hw/inc/api/scratchpad.h"},
    {740, "hw/inc/api/compute/transpose.h"},
    {730, "hw/inc/api/compute/debug/cb_hash.h"},
    {720, "hw/inc/api/compute/isclose.h"},
    {710, "hw/inc/api/dataflow/noc.h"},
    {700, "hw/inc/api/compute/sfpu_binary_bcast.h"},
    {690, "hw/inc/api/compute/atan2.h"},
    {680, "hw/inc/internal/tt-2xx/dataflow_buffer/dataflow_buffer_config.h"},
    {670, "hw/inc/api/compute/common.h"},
    {665, "include/compute_kernel_api/fmod_int32.h"}, /* February 2026 */
    {660, "include/compute_kernel_api.h"},            /* or older, which makes no difference here */
};

uint32_t ttg_release_of_tree(const char *home)
{
    for (size_t i = 0; home[0] == '/' && i < sizeof landmarks / sizeof *landmarks; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/tt_metal/%s", home, landmarks[i].header) < PATH_MAX &&
            access(path, F_OK) == 0)
            return landmarks[i].release;
    }
    return 0;
}

/* It is the end of the tree's memory map (MEM_MAP_END), and 69 KiB for kernels and their arguments. */
uint32_t ttg_l1_first_free(const struct ttg_arch *arch, uint32_t release)
{
    static const struct {
        uint32_t release, wormhole, blackhole;
    } since[] = {{810, 105824, 111744}, {780, 105696, 111616}, {770, 105664, 111488}};
    for (size_t i = 0; i < sizeof since / sizeof *since; i++)
        if (release >= since[i].release)
            return strcmp(arch->name, "wormhole") == 0 ? since[i].wormhole : since[i].blackhole;
    return arch->l1_first_free;
}
