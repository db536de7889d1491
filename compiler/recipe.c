#include "compiler/recipe.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/fingerprint.h"
#include "compiler/folders.h"
#include "compiler/unit.h"
#include "proto/shared/segments.h"

/* What makes native code behave as a kernel does. */
static const char *const kernel_flags[] = {
    "-pipe",
    "-fPIC",
    "-fno-plt",
    "-fvisibility=hidden",
    "-fno-strict-aliasing",
    "-funsigned-char",
    "-fwrapv",
    "-fsanitize=float-cast-overflow",
    "-fno-optimize-sibling-calls",
    "-fno-delete-null-pointer-checks",
    "-ffp-contract=off",
    "-fdiagnostics-color=never",
    "-U_FORTIFY_SOURCE",
    "-Wno-int-to-pointer-cast",
    NULL,
};

static const char *const c_flags[] = {TTG_C_DIALECT, "-Werror=implicit-function-declaration",
                                      "-Wno-pointer-to-int-cast", NULL};

/* Code for a 32-bit target puts size_t in braces, and code for C++17 does what C++20 frowns on. */
static const char *const cxx_flags[] = {
    TTG_CXX_DIALECT,
    "-fno-exceptions",
    "-fno-rtti",
    "-fno-threadsafe-statics",
    "-fno-char8_t",
    "-Wno-narrowing",
    "-Wno-attributes",
    "-Wno-deprecated",
    "-Wno-deprecated-enum-enum-conversion",
    NULL,
};

/* The first lets a pointer be cast to uint32_t. A unique symbol could not be made private to its pass. */
static const char *const gxx_flags[] = {"-fpermissive", "-Wno-volatile", "-fno-gnu-unique", NULL};

/* The first does the same. The rest accept, or pass in silence, what Tenstorrent's g++ does. */
static const char *const clangxx_flags[] = {
    "-fms-extensions",
    "-fno-strict-return",
    "-Wno-pointer-to-int-cast",
    "-Wno-c99-designator",
    "-Wno-vla-cxx-extension",
    "-Wno-invalid-constexpr",
    "-Wno-register",
    "-Wno-enum-constexpr-conversion",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-pass-failed",
    "-Wno-ignored-attributes",
    "-Wno-pragma-clang-attribute",
    "-Wno-undefined-inline",
    "-Wno-keyword-macro",
    "-Wno-expansion-to-defined",
    "-Wno-constant-logical-operand",
    NULL,
};

/* At -O1 gcc merges no calls, so each keeps its source line, and it leaves in a loop that cannot end or a call with an
 * unset argument, for the worker to find. clang must be told. */
static const char *const clang_flags[] = {
    "-mllvm",
    "-enable-tail-merge=false",
    "-mllvm",
    "-simplifycfg-hoist-common=false",
    "-mllvm",
    "-simplifycfg-sink-common=false",
    "-mllvm",
    "-simplifycfg-merge-cond-stores=false",
    "-mllvm",
    "-dom-conditions-max-uses=0", /* or a division would prove that its divisor is not zero, as on RISC-V it does not */
    "-fno-finite-loops",
    "-fno-strict-float-cast-overflow",
    "-Wno-unknown-warning-option",
    "-fno-addrsig",
    "-Qunused-arguments",
    "-ferror-limit=0",
    NULL,
};

/* With gcc, a line that only calls an inline function has no code, so a breakpoint there would slip to a later one. */
static const char *const line_marker_flags[] = {"-gstatement-frontiers", "-gno-variable-location-views", NULL};

/* The worker stands in for the sanitizer's runtime, which -nodefaultlibs leaves out. */
static const char *const check_flags[] = {"-fsanitize=thread",
                                          "-fno-builtin-memset",
                                          "-fno-builtin-memcpy",
                                          "-fno-builtin-memmove",
                                          "-DTTK_CHECKED",
                                          "-fsanitize-coverage=trace-pc",
                                          NULL};

/* clang would leave out the read of `x += 1`, which may be of memory that nothing wrote. */
static const char *const clang_check_flags[] = {"-mllvm", "-tsan-instrument-read-before-write",
                                                "-fsanitize-coverage=bb,no-prune,trace-gep", NULL};

static const char *const link_flags[] = {
    "-shared",
    "-nodefaultlibs",
    "-Wl,-z,now,--as-needed",
    "-Wl,-z,noseparate-code,-z,norelro", /* two mappings in each worker, in place of five */
    "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc",
    "-Wl,--wrap=_Znwm,--wrap=_Znam,--wrap=_ZnwmRKSt9nothrow_t,--wrap=_ZnamRKSt9nothrow_t",
    NULL};
static const char *const c_libraries[] = {"-lm", "-lc", "-lgcc", NULL};
static const char *const cxx_libraries[] = {"-lstdc++", "-lm", "-lc", "-lgcc", NULL};

static void choose_flags(const struct ttg_build_options *options, bool with_variables, struct ttg_recipe *recipe)
{
    bool clang = recipe->compiler->clang;
    ttg_strings_add_all(&recipe->flags, kernel_flags);
    ttg_strings_add_all(&recipe->flags, recipe->cxx ? cxx_flags : c_flags);
    if (recipe->cxx)
        ttg_strings_add_all(&recipe->flags, clang ? clangxx_flags : gxx_flags);
    if (clang) {
        ttg_strings_add_all(&recipe->flags, clang_flags);
        ttg_strings_add(&recipe->flags, "-Xclang");
        ttg_strings_add(&recipe->flags, "-%s-noundef-analysis", recipe->compiler->clang_14 ? "disable" : "no-enable");
    }
    ttg_strings_add(&recipe->flags, options->debug ? "-O0" : "-O1");
    ttg_strings_add(&recipe->flags, options->debug || !clang || with_variables ? "-g" : "-gline-tables-only");
    recipe->pad_lines = options->debug && !clang;
    if (recipe->pad_lines)
        ttg_strings_add_all(&recipe->flags, line_marker_flags);
    if (options->check)
        ttg_strings_add_all(&recipe->flags, check_flags);
    if (options->check && clang)
        ttg_strings_add_all(&recipe->flags, clang_check_flags);
    for (size_t i = 0; i < recipe->folders.count; i++)
        ttg_strings_add(&recipe->flags, "-I%s", recipe->folders.items[i]);
}

/* A user's module gets addresses of 32 bits, at a place in its processor's share that follows from its unit. One that
 * is in another's way is unloaded, which would cost a model's hundreds of stock kernels too much. */
static void choose_address(const struct ttg_task *task, struct ttg_recipe *recipe)
{
    enum { ALIGNMENT = 1 << 16, PLACES = (TTG_MODULE_SHARE - (16 << 20)) / ALIGNMENT };
    const struct ttg_hash hash = ttg_hash_more(ttg_hash_bytes(&task->build->options.check, sizeof(bool)), recipe->unit);
    const uint32_t place = (uint32_t)strtoul(hash.text + TTG_HASH_CHARS - 8, NULL, 16) % PLACES;
    ttg_strings_add(&recipe->link_flags, "-Wl,-Ttext-segment=%#x",
                    TTG_MODULE_SPACE + task->kernel->processor * TTG_MODULE_SHARE + place * ALIGNMENT);
}

static bool is_whole(struct ttg_task *task, const struct ttg_recipe *recipe)
{
    return (recipe->unit && !recipe->folders.incomplete && !recipe->flags.incomplete &&
            !recipe->link_flags.incomplete) ||
           ttg_out_of_memory(&task->failure);
}

char *ttg_recipe_unit_for(struct ttg_task *task, const struct ttg_recipe *recipe, const char *source)
{
    return ttg_unit_text(task, recipe->precompiles ? "" : recipe->prefix, source, recipe->text, recipe->cxx);
}

bool ttg_recipe_for_kernel(struct ttg_task *task, const char *source, const char *text, struct ttg_recipe *recipe)
{
    ttg_add_platform_folders(task, recipe->cxx, &recipe->folders);
    if (!ttg_add_kernel_folders(task, recipe->cxx, &recipe->folders))
        return false;
    recipe->source = source;
    recipe->text = text;
    recipe->precompiles = recipe->cxx && recipe->compiler->clang;
    recipe->prefix = ttg_unit_prefix(task, recipe->cxx);
    if (recipe->prefix)
        recipe->unit = ttg_recipe_unit_for(task, recipe, source);
    /* The check of local memory reads the sizes of variables. */
    const bool thorough = task->build->options.check && !task->kernel->stock;
    choose_flags(&task->build->options, thorough, recipe);
    if (thorough)
        ttg_strings_add(&recipe->flags, "-fsanitize-coverage=trace-cmp%s",
                        recipe->compiler->clang ? ",trace-loads,trace-stores" : "");
    ttg_strings_add_all(&recipe->link_flags, link_flags);
    if (recipe->unit && !task->kernel->stock)
        choose_address(task, recipe);
    if (recipe->cxx)
        ttg_strings_add(&recipe->link_flags, "-T%s/api/platform/ttgrid_cxx/constructors.ld", task->build->resources);
    recipe->libraries = recipe->cxx ? cxx_libraries : c_libraries;
    return is_whole(task, recipe);
}

bool ttg_recipe_for_prefix(struct ttg_task *task, const struct ttg_recipe *kernel, enum ttg_pass pass, bool usual_too,
                           struct ttg_recipe *recipe)
{
    *recipe = (struct ttg_recipe){.compiler = kernel->compiler, .cxx = true};
    ttg_add_platform_folders(task, true, &recipe->folders);
    if (asprintf(&recipe->unit, "// %s\n%s%s", ttg_passes[pass].name, kernel->prefix,
                 usual_too ? "#include <ttgrid_cxx/usual_headers.h>\n" : "") < 0)
        recipe->unit = NULL;
    choose_flags(&task->build->options, false, recipe);
    return is_whole(task, recipe);
}

void ttg_recipe_free(struct ttg_recipe *recipe)
{
    free(recipe->prefix);
    free(recipe->unit);
    ttg_strings_free(&recipe->folders);
    ttg_strings_free(&recipe->flags);
    ttg_strings_free(&recipe->link_flags);
}
