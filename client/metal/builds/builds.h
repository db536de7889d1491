/* From a token, which stands for one of tt-metal's kernel builds, to a kernel of a ttgrid program. */
#pragma once
#include "chip/arch.h"
#include "chip/format.h"
#include "client/include/ttgrid.h"
#include "client/metal/builds/token.h"

/* The builds that a process has met. It serves one thread at a time. */
struct ttg_metal_builds;

struct ttg_scratchpad {
    uint32_t common_arg; /* the index of the common argument that holds its address */
    uint32_t bytes;
};

struct ttg_metal_kernel {
    const char *source;              /* the real file in the tree, or a name for a kernel that came as text */
    bool stock;                      /* it and all that it includes are files of an installed wheel, unchanged */
    uint8_t cb_formats[TTG_MAX_CBS]; /* for ttgrid_program_add_cb_format(); TTG_NO_FORMAT where the build has none */
    struct ttg_tile_shape cb_tiles[TTG_MAX_CBS];
    const struct ttg_scratchpad *scratchpads;
    size_t scratchpad_count;
};

/* `tree` is the real folder that holds tt_metal/ and ttnn/. NULL if memory is short. */
struct ttg_metal_builds *ttg_metal_builds_new(const char *tree);
void ttg_metal_builds_free(struct ttg_metal_builds *builds);

/* `token` has at least the token's bytes within `size`. Equal tokens give the same pointer, which lasts as long as
 * `builds`. A build that ttgrid cannot run is refused here, by name. */
enum ttgrid_status ttg_metal_builds_find(struct ttg_metal_builds *builds, const void *token, size_t size,
                                         const struct ttg_metal_kernel **kernel);

/* Adds the kernel with all but its runtime arguments. Errors stay in the program, as with ttgrid_program_add_kernel. */
struct ttgrid_kernel *ttg_metal_kernel_add(const struct ttg_metal_kernel *kernel, struct ttgrid_program *program,
                                           const struct ttgrid_range *cores, size_t range_count);
