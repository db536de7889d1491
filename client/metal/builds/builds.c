#include "client/metal/builds/builds.h"
#include <stdlib.h>
#include "client/lib/status.h"
struct ttg_metal_builds *ttg_metal_builds_new(const char *tree) { (void)tree; return malloc(1); }
void ttg_metal_builds_free(struct ttg_metal_builds *builds) { free(builds); }
enum ttgrid_status ttg_metal_builds_find(struct ttg_metal_builds *builds, const void *token, size_t size,
                                         const struct ttg_metal_kernel **kernel)
{
    (void)builds, (void)token, (void)size, (void)kernel;
    return ttg_invalid("tt-metal's builds cannot be read yet");
}
struct ttgrid_kernel *ttg_metal_kernel_add(const struct ttg_metal_kernel *kernel, struct ttgrid_program *program,
                                           const struct ttgrid_range *cores, size_t range_count)
{
    return ttgrid_program_add_kernel(program, kernel->source, TTGRID_READER, cores, range_count);
}
