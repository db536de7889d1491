#include "compiler/recipe.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/unit.h"

/* What makes native code behave as a kernel does. -O1 merges no calls, so each keeps its own source line. */
static const char *const kernel_flags[] = {
    "-g",
    "-pipe",
    "-fPIC",
    "-fvisibility=hidden",
    "-fno-strict-aliasing",
    "-funsigned-char",
    "-fno-optimize-sibling-calls",
    "-fno-delete-null-pointer-checks",
    "-ffp-contract=off",
    "-fdiagnostics-color=never",
    "-U_FORTIFY_SOURCE",
    "-Wno-int-to-pointer-cast",
    NULL,
};

static const char *const c_flags[] = {"-std=gnu11", "-Werror=implicit-function-declaration", "-Wno-pointer-to-int-cast",
                                      NULL};

/* Code for a 32-bit target casts pointers to uint32_t and puts size_t in braces. */
static const char *const cxx_flags[] = {
    "-std=c++17",   "-fno-exceptions", "-fno-rtti",       "-fno-threadsafe-statics",
    "-fpermissive", "-Wno-narrowing",  "-Wno-attributes", NULL,
};

static const char *const cxx20_flags[] = {"-std=c++20", "-Wno-volatile", "-Wno-deprecated",
                                          "-Wno-deprecated-enum-enum-conversion", NULL};

/* clang lacks -fpermissive, and merges calls even at -O1. */
static const char *const clang_flags[] = {
    "-fms-extensions",
    "-Wno-pointer-to-int-cast",
    "-Wno-unknown-warning-option",
    "-Qunused-arguments",
    "-Wno-c99-designator",
    "-mllvm",
    "-enable-tail-merge=false",
    "-mllvm",
    "-simplifycfg-hoist-common=false",
    "-mllvm",
    "-simplifycfg-sink-common=false",
    NULL,
};

/* With gcc, a line that only calls an inline function has no code, so a breakpoint there would slip to a later one. */
static const char *const line_marker_flags[] = {"-gstatement-frontiers", "-gno-variable-location-views", NULL};

/* The worker stands in for the sanitizer's runtime, which -nodefaultlibs leaves out. */
static const char *const check_flags[] = {"-fsanitize=thread",    "-fno-builtin-memset", "-fno-builtin-memcpy",
                                          "-fno-builtin-memmove", "-DTTK_CHECKED",       NULL};

static const char *const link_flags[] = {"-shared", "-nodefaultlibs", "-Wl,-z,now,--as-needed", NULL};
static const char *const libraries[] = {"-lm", "-lc", "-lgcc", NULL};

static void add_all(struct ttg_strings *list, const char *const *words)
{
    for (; *words; words++)
        ttg_strings_add(list, "%s", *words);
}

bool ttg_recipe_choose_language(struct ttg_task *task, struct ttg_recipe *recipe)
{
    const char *dot = strrchr(task->name, '.');
    const char *extension = dot ? dot + 1 : "";
    recipe->cxx = strcmp(extension, "cpp") == 0 || strcmp(extension, "cc") == 0 || strcmp(extension, "cxx") == 0;
    if (recipe->cxx || strcmp(extension, "c") == 0)
        return true;
    return ttg_refuse(&task->failure, TTG_BAD_INPUT, "a kernel's name must end in .cpp or .c, unlike %s", task->name);
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* The compiler runs in another folder, so only absolute paths will do. */
static bool find_program(const char *name, char *path)
{
    if (strchr(name, '/')) {
        char folder[PATH_MAX];
        ttg_path(path, "%s/%s", name[0] != '/' && getcwd(folder, sizeof folder) ? folder : "", name + (name[0] == '/'));
        return is_program(path);
    }
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/usr/local/bin:/usr/bin:/bin"; *folder;) {
        size_t length = strcspn(folder, ":");
        ttg_path(path, "%.*s/%s", (int)length, folder, name);
        if (folder[0] == '/' && is_program(path))
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

static bool find_compiler(struct ttg_task *task, struct ttg_recipe *recipe)
{
    const char *variable = recipe->cxx ? "TTGRID_CXX" : "TTGRID_CC", *usual = recipe->cxx ? "g++" : "gcc";
    const char *named = getenv(variable);
    if (named && *named)
        return find_program(named, recipe->compiler) ||
               ttg_refuse(&task->failure, TTG_HOST_SHORTAGE, "the compiler %s, which %s names, was not found", named,
                          variable);
    return find_program(usual, recipe->compiler) || find_program(recipe->cxx ? "c++" : "cc", recipe->compiler) ||
           ttg_refuse(&task->failure, TTG_HOST_SHORTAGE,
                      "no compiler was found for %s: install %s, or name one in the daemon's %s", task->name, usual,
                      variable);
}

static void add_tt_metal_folders(const char *home, struct ttg_strings *folders)
{
    ttg_strings_add(folders, "%s", home);
    ttg_strings_add(folders, "%s/ttnn", home);
    ttg_strings_add(folders, "%s/ttnn/cpp", home);
}

/* Ours come first, so that platform headers are ours whatever else is on the path. */
static bool choose_folders(struct ttg_task *task, struct ttg_recipe *recipe)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    const char *resources = task->build->resources, *home = task->build->options.tt_metal_home;
    if (recipe->cxx) {
        ttg_strings_add(&recipe->folders, "%s/api/metal", resources);
        ttg_strings_add(&recipe->folders, "%s/api/forwarders", resources);
    }
    ttg_strings_add(&recipe->folders, "%s/api", resources);
    if (kernel->source[0] == '/')
        ttg_strings_add_folder_of(&recipe->folders, kernel->source);
    for (size_t i = 0; i < kernel->include_path_count; i++) {
        if (kernel->include_paths[i][0] != '/')
            return ttg_refuse(&task->failure, TTG_BAD_INPUT, "the include path \"%s\" of %s is not absolute",
                              kernel->include_paths[i], task->name);
        ttg_strings_add(&recipe->folders, "%s", kernel->include_paths[i]);
    }
    if (recipe->cxx && home && home[0] == '/')
        add_tt_metal_folders(home, &recipe->folders);
    return true;
}

static bool is_clang(const char *compiler)
{
    char resolved[PATH_MAX];
    return realpath(compiler, resolved) && strstr(basename(resolved), "clang");
}

static void choose_flags(const struct ttg_build *build, struct ttg_recipe *recipe)
{
    bool clang = is_clang(recipe->compiler), debug = build->options.debug;
    ttg_strings_free(&recipe->flags);
    add_all(&recipe->flags, kernel_flags);
    add_all(&recipe->flags, recipe->cxx ? cxx_flags : c_flags);
    if (recipe->cxx20)
        add_all(&recipe->flags, cxx20_flags);
    if (clang)
        add_all(&recipe->flags, clang_flags);
    ttg_strings_add(&recipe->flags, debug ? "-O0" : "-O1");
    recipe->pad_lines = debug && !clang;
    if (recipe->pad_lines)
        add_all(&recipe->flags, line_marker_flags);
    if (build->options.check)
        add_all(&recipe->flags, check_flags);
    for (size_t i = 0; i < recipe->folders.count; i++)
        ttg_strings_add(&recipe->flags, "-I%s", recipe->folders.items[i]);
}

static void choose_link_flags(const struct ttg_build *build, struct ttg_recipe *recipe)
{
    add_all(&recipe->link_flags, link_flags);
    if (recipe->cxx) {
        ttg_strings_add(&recipe->link_flags, "-T%s/api/metal/ttgrid_cxx/constructors.ld", build->resources);
        ttg_strings_add(&recipe->link_flags, "-lstdc++");
    }
    add_all(&recipe->link_flags, libraries);
}

void ttg_recipe_use_cxx20(const struct ttg_build *build, struct ttg_recipe *recipe)
{
    recipe->cxx20 = true;
    choose_flags(build, recipe);
}

bool ttg_recipe_use_clang(const struct ttg_build *build, struct ttg_recipe *recipe)
{
    char clang[PATH_MAX];
    if (is_clang(recipe->compiler) || !find_program("clang++", clang))
        return false;
    memcpy(recipe->compiler, clang, sizeof clang);
    choose_flags(build, recipe);
    return true;
}

bool ttg_recipe_make(struct ttg_task *task, const char *source, struct ttg_recipe *recipe)
{
    if (!choose_folders(task, recipe))
        return false;
    recipe->unit = ttg_unit_text(task, source, recipe->cxx);
    if (!recipe->unit || !find_compiler(task, recipe))
        return false;
    choose_flags(task->build, recipe);
    choose_link_flags(task->build, recipe);
    if (recipe->folders.incomplete || recipe->flags.incomplete || recipe->link_flags.incomplete)
        return ttg_out_of_memory(&task->failure);
    return true;
}

void ttg_recipe_free(struct ttg_recipe *recipe)
{
    free(recipe->unit);
    ttg_strings_free(&recipe->folders);
    ttg_strings_free(&recipe->flags);
    ttg_strings_free(&recipe->link_flags);
}
