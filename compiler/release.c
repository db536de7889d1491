#include "compiler/release.h"

#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/task.h"

enum { OLDEST_RELEASE = 600 };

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

static uint32_t release_of_tree(const char *home)
{
    for (size_t i = 0; home[0] == '/' && i < sizeof landmarks / sizeof *landmarks; i++) {
        char path[PATH_MAX];
        ttg_path(path, "%s/tt_metal/%s", home, landmarks[i].header);
        if (access(path, F_OK) == 0)
            return landmarks[i].release;
    }
    return 0;
}

static bool parse_release(const char *name, uint32_t *release, struct ttg_failure *failure)
{
    regex_t form;
    regmatch_t parts[3];
    if (regcomp(&form, "^v?([0-9])\\.([0-9]{1,3})(\\.[0-9]+([-.+]?[a-z][-.+a-z0-9]*)?)?$", REG_EXTENDED) != 0)
        return ttg_out_of_memory(failure);
    bool matches = regexec(&form, name, 3, parts, 0) == 0;
    regfree(&form);
    if (!matches)
        return ttg_refuse(failure, TTG_BAD_INPUT,
                          "the release \"%.40s\" is not a version of ttnn, such as \"0.81\" or \"0.66.0\"", name);
    *release =
        (uint32_t)(10000 * strtoul(name + parts[1].rm_so, NULL, 10) + 10 * strtoul(name + parts[2].rm_so, NULL, 10));
    return *release >= OLDEST_RELEASE ||
           ttg_refuse(failure, TTG_BAD_INPUT, "the release \"%.40s\" is older than 0.%d, the first that ttgrid knows",
                      name, OLDEST_RELEASE / 10);
}

bool ttg_release_find(const struct ttg_build_options *options, uint32_t *release, struct ttg_failure *failure)
{
    uint32_t named = 0;
    if (options->release[0] && !parse_release(options->release, &named, failure))
        return false;
    uint32_t of_tree = release_of_tree(options->tt_metal_home);
    *release = of_tree ? of_tree : named;
    return true;
}
