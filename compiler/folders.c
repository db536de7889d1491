#include "compiler/folders.h"

#include <string.h>

#include "plan/compilers.h"

static const char *const standalone_folders[] = {"metal", "sfpi", "platform", "forwarders", NULL};
static const char *const folders_over_tree[] = {TTG_FOLDERS_OVER_TREE, NULL};

/* Where a tree keeps what is particular to a chip. */
static const struct chip_folders {
    const char *arch, *llk, *defines;
} chip_folders[] = {{"wormhole", "wormhole_b0", "wormhole_b0_defines"},
                    {"blackhole", "blackhole", "blackhole_defines"}};

static void add_tree_folders(const struct ttg_task *task, struct ttg_strings *folders)
{
    static const char *const common[] = {"hw/inc", "tt-llk/common", "tt-llk/tools/include", "hostdevcommon/api", "api"};
    const char *home = task->build->options.tt_metal_home;
    const struct chip_folders *chip = &chip_folders[strcmp(task->build->chip->arch->name, chip_folders[0].arch) != 0];
    ttg_strings_add(folders, "%s/tt_metal", home);
    for (size_t i = 0; i < sizeof common / sizeof *common; i++)
        ttg_strings_add(folders, "%s/tt_metal/%s", home, common[i]);
    ttg_strings_add(folders, "%s/tt_metal/hw/ckernels/%s/metal/common", home, chip->llk);
    ttg_strings_add(folders, "%s/tt_metal/hw/ckernels/%s/metal/llk_io", home, chip->llk);
    ttg_strings_add(folders, "%s/tt_metal/hw/inc/internal/tt-1xx", home);
    ttg_strings_add(folders, "%s/tt_metal/hw/inc/internal/tt-1xx/%s", home, chip->arch);
    ttg_strings_add(folders, "%s/tt_metal/hw/inc/internal/tt-1xx/%s/%s", home, chip->arch, chip->defines);
    ttg_strings_add(folders, "%s/tt_metal/hw/inc/internal/tt-1xx/%s/noc", home, chip->arch);
    ttg_strings_add(folders, "%s/tt_metal/tt-llk/tt_llk_%s/common/inc", home, chip->llk);
    ttg_strings_add(folders, "%s/tt_metal/tt-llk/tt_llk_%s/llk_lib", home, chip->llk);
    ttg_strings_add(folders, "%s/tt_metal/tt-llk/tt_llk_%s/llk_lib/hal", home, chip->llk);
    if (task->kernel->processor == TTG_COMPUTE) {
        ttg_strings_add(folders, "%s/tt_metal/hw/ckernels/%s/metal/llk_api", home, chip->llk);
        ttg_strings_add(folders, "%s/tt_metal/hw/ckernels/%s/metal/llk_api/llk_sfpu", home, chip->llk);
    }
}

static void add_roots(const char *home, struct ttg_strings *folders)
{
    ttg_strings_add(folders, "%s", home);
    ttg_strings_add(folders, "%s/ttnn", home);
    ttg_strings_add(folders, "%s/ttnn/cpp", home);
}

void ttg_add_platform_folders(const struct ttg_task *task, bool cxx, struct ttg_strings *folders)
{
    for (const char *const *name = task->tree ? folders_over_tree : standalone_folders; cxx && *name; name++)
        ttg_strings_add(folders, "%s/api/%s", task->build->resources, *name);
    ttg_strings_add(folders, "%s/api", task->build->resources);
    if (cxx && task->tree) {
        add_roots(task->build->options.tt_metal_home, folders);
        add_tree_folders(task, folders);
    }
}

bool ttg_add_kernel_folders(struct ttg_task *task, bool cxx, struct ttg_strings *folders)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    if (kernel->source[0] == '/')
        ttg_strings_add_folder_of(folders, kernel->source);
    for (size_t i = 0; i < kernel->include_path_count; i++) {
        if (kernel->include_paths[i][0] != '/')
            return ttg_refuse(&task->failure, TTG_BAD_INPUT, "the include path \"%s\" of %s is not absolute",
                              kernel->include_paths[i], task->name);
        ttg_strings_add(folders, "%s", kernel->include_paths[i]);
    }
    if (cxx && !task->tree && task->build->options.tt_metal_home[0] == '/')
        add_roots(task->build->options.tt_metal_home, folders);
    return true;
}
