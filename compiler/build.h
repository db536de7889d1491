/* Turns a program's kernels into modules that workers can load. */
#pragma once
#include <stddef.h>

#include "chip/arch.h"
#include "chip/format.h"
#include "compiler/attempts.h"
#include "compiler/turns.h"
#include "plan/failure.h"
#include "proto/shared/control.h"

struct ttg_named_word {
    const char *name;
    uint32_t value;
};

struct ttg_macro {
    const char *name, *value;
};

/* Newer kernels expect a tensor's accessor arguments to know its page size. */
struct ttg_accessor_stride {
    uint32_t position; /* of the first of them in args */
    uint32_t page_stride;
};

/* All that a kernel's module depends on, besides files and the build's options. No string is NULL. */
struct ttg_kernel_description {
    const char *source; /* an absolute path or "builtin:OP/NAME"; with `text`, a file name that gives the language */
    const char *text;   /* empty for a kernel in a file */
    bool stock;         /* it is one of ttnn's, unchanged. */
    enum ttg_processor processor;
    uint32_t noc;
    bool dynamic_noc;
    struct ttg_compute_config compute;
    uint8_t cb_formats[TTG_MAX_CBS]; /* TTG_NO_FORMAT for a CB that its cores lack */
    struct ttg_tile_shape cb_tiles[TTG_MAX_CBS];
    const char *descriptors; /* chlkc_descriptors.h, if tt-metal's host made one; or empty */
    const uint32_t *args;    /* those of compile time, as are the named ones */
    const struct ttg_named_word *named_args;
    const struct ttg_macro *defines;
    const struct ttg_accessor_stride *accessors;
    char *const *include_paths;
    size_t arg_count, named_arg_count, define_count, accessor_count, include_path_count;
};

struct ttg_build_options {
    bool check, debug, compile_only;
    const char *tt_metal_home; /* or empty */
    const char *release;       /* of ttnn, as the job names it; or empty */
};

struct ttg_built_kernel {
    char module[TTG_MODULE_PATH_BYTES]; /* a path never names two different modules */
    /* The user's files that it was built from: the source if that is a file, then headers other than ttgrid's, the
     * system's and those found through TT_METAL_HOME. The paths are absolute, and may hold ".." or links. If the build
     * failed, these are the files that the compiler had reported by then. */
    char **files;
    size_t file_count;
    char **tree_files; /* those found through TT_METAL_HOME, unless the kernel is stock */
    size_t tree_file_count;
};

/* What the builds of one client share. */
struct ttg_builder {
    double came; /* by ttg_now_seconds */
    struct ttg_turns turns;
    struct ttg_attempts attempts;
};

void ttg_builder_init(struct ttg_builder *builder);
void ttg_builder_free(struct ttg_builder *builder);

struct ttg_build {
    const struct ttg_chip *chip;
    const char *resources; /* absolute; holds api/ and the built-in kernels */
    struct ttg_build_options options;
    const _Atomic bool *cancelled;
    struct ttg_builder *builder;
    bool ahead; /* nobody waits for it, and another build will ask for the same */

    /* Out. */
    double began;                     /* by ttg_now_seconds */
    struct ttg_built_kernel *kernels; /* in the order of their descriptions */
    size_t kernel_count;
    char *output; /* the compiler's errors and warnings, or NULL */
};

/* Blocks until every kernel has its module, or one cannot be built. Builds may run at once, in any process. */
bool ttg_build_run(struct ttg_build *build, const struct ttg_kernel_description *kernels, size_t count,
                   struct ttg_failure *failure);
/* Frees what a run gave out, whatever its result. Does nothing to a zeroed build. */
void ttg_build_free(struct ttg_build *build);
