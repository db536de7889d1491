#include "client/metal/device/ahead.h"

#include <limits.h>
#include <stdlib.h>

#include "client/lib/run.h"

/* A compute kernel has three folders, and a launch reads the first. */
static bool is_later_pass(const char *folder)
{
    return strcmp(basename(folder), "trisc1") == 0 || strcmp(basename(folder), "trisc2") == 0;
}

void ttg_host_build_ahead(struct ttg_host_launcher *launcher, const char *folder)
{
    char token[TTG_MAGIC_BYTES + PATH_MAX] = TTG_TOKEN_MAGIC;
    const struct ttg_metal_kernel *kernel;
    if (!launcher->link.device || !realpath(folder, token + TTG_MAGIC_BYTES) || is_later_pass(token) ||
        ttg_metal_builds_find(launcher->builds, token, sizeof token, &kernel) != TTGRID_OK)
        return;
    /* Only the whole program tells whether a stock kernel is checked. The daemon cancels a wrong guess. */
    launcher->expects_user_kernel |= !kernel->stock;
    if (!launcher->check_is_chosen)
        ttgrid_set_bool(launcher->link.options, "check", launcher->expects_user_kernel);
    struct ttgrid_program *program = ttgrid_program_new();
    if (program && ttg_metal_kernel_add(kernel, program, &(struct ttgrid_range){0}, 1))
        ttg_build_ahead(launcher->link.device, program, launcher->link.options);
    ttgrid_program_free(program);
}
