#include "compiler/choice.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/command.h"
#include "plan/compilers.h"

const char ttg_compiler_advice[] = TTG_COMPILER_ADVICE;

#define FAMILY_PROBE                                                                                                   \
    "#if __clang_major__ == 14\n#warning ttgrid_found_clang_14\n#elif defined(__clang__)\n#warning "                   \
    "ttgrid_found_clang\n"                                                                                             \
    "#else\n#warning ttgrid_found_gcc\n#endif\n"

/* What tt-metal's headers use and g++ 12 refuses, or in the last case crashes on. */
static const char cxx_probe[] = FAMILY_PROBE "template <int count> void repeat() {\n"
                                             "#pragma GCC unroll count\n"
                                             "    for (int i = 0; i < 4; i++) {}\n"
                                             "#pragma GCC unroll 0\n"
                                             "    for (int i = 0; i < 4; i++) {}\n"
                                             "    if constexpr (count < 0) static_assert(false);\n"
                                             "}\n"
                                             "template void repeat<2>();\n"
                                             "struct Input { int cb; };\n"
                                             "template <int cb> constexpr Input input{cb};\n"
                                             "template <int cb> struct Number { static constexpr int value = cb; };\n"
                                             "template <Input in> using Copy = Number<in.cb>;\n"
                                             "template <int cb> constexpr int copied = Copy<input<cb>>::value;\n"
                                             "static_assert(copied<3> == 3);\n";

static const struct language {
    const char *variable, *probe;
    const char *option, *dialect;
    const char *const *names;
} languages[] = {
    {"TTGRID_CC", FAMILY_PROBE, "-xc", TTG_C_DIALECT, (const char *const[]){"gcc", "cc", "clang-19", "clang", NULL}},
    {"TTGRID_CXX", cxx_probe, "-xc++", TTG_CXX_DIALECT, (const char *const[]){TTG_CXX_NAMES, NULL}},
};

static bool identify(struct ttg_compiler *compiler)
{
    struct stat status;
    if (stat(compiler->path, &status) < 0 || !S_ISREG(status.st_mode) || access(compiler->path, X_OK) < 0)
        return false;
    compiler->bytes = status.st_size;
    compiler->modified = status.st_mtim;
    return true;
}

/* The compiler runs in another folder, so only absolute paths will do. */
static bool find_program(const char *name, struct ttg_compiler *compiler)
{
    if (strchr(name, '/')) {
        char folder[PATH_MAX];
        ttg_path(compiler->path, "%s/%s", name[0] != '/' && getcwd(folder, sizeof folder) ? folder : "",
                 name + (name[0] == '/'));
        return identify(compiler);
    }
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/usr/local/bin:/usr/bin:/bin"; *folder;) {
        size_t length = strcspn(folder, ":");
        ttg_path(compiler->path, "%.*s/%s", (int)length, folder, name);
        if (folder[0] == '/' && identify(compiler))
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

static bool run_probe(struct ttg_task *task, struct ttg_cache *cache, const struct language *language,
                      struct ttg_compiler *compiler)
{
    char input[PATH_MAX];
    if (!ttg_cache_write_scratch(task, cache, "probe", language->probe, input))
        return false;
    struct ttg_strings argv = {0};
    ttg_strings_add_all(&argv, (const char *const[]){compiler->path, language->dialect, "-fsyntax-only",
                                                     "-Wfatal-errors", language->option, "-", NULL});
    int status = ttg_command_run(task, &argv, input, cache->scratch);
    ttg_strings_free(&argv);
    if (status < 0)
        return false;
    bool answered = task->output && strstr(task->output, "ttgrid_found_");
    compiler->clang = answered && strstr(task->output, "ttgrid_found_clang");
    compiler->clang_14 = answered && strstr(task->output, "ttgrid_found_clang_14");
    compiler->complete = status == 0;
    ttg_task_forget_output(task);
    /* One that could not even start may do better next time. */
    const char note[] = {compiler->clang ? 'c' : 'g', compiler->complete ? '+' : '-', compiler->clang_14 ? '4' : '.',
                         '\0'};
    return !answered || ttg_cache_write_note(task, cache, note);
}

/* Many daemons live for one job, so the answers are kept in the cache. */
static bool examine(struct ttg_task *task, struct ttg_cache *cache, const struct language *language,
                    struct ttg_compiler *compiler)
{
    char *note = ttg_cache_read_note(cache, compiler, language->probe);
    bool known = note && strlen(note) == 3;
    compiler->clang = known && note[0] == 'c';
    compiler->complete = known && note[1] == '+';
    compiler->clang_14 = known && note[2] == '4';
    free(note);
    return known || run_probe(task, cache, language, compiler);
}

static bool search_path(struct ttg_task *task, struct ttg_cache *cache, const struct language *language,
                        struct ttg_compiler *compiler)
{
    bool any = false;
    for (const char *const *name = language->names; *name && !compiler->complete; name++) {
        struct ttg_compiler candidate;
        if (!find_program(*name, &candidate))
            continue;
        if (!examine(task, cache, language, &candidate))
            return false;
        /* g++ 12 builds some of a tree's compute kernels, and an incomplete clang none. */
        if (!any || candidate.complete || (compiler->clang && !candidate.clang))
            *compiler = candidate;
        any = true;
    }
    return any || ttg_refuse(&task->failure, TTG_HOST_SHORTAGE,
                             "no compiler was found for %s: %s, or name one in the daemon's %s", task->name,
                             language == &languages[0] ? "install gcc" : ttg_compiler_advice, language->variable);
}

static bool choose(struct ttg_task *task, struct ttg_cache *cache, const struct language *language,
                   struct ttg_compiler *compiler)
{
    const char *named = getenv(language->variable);
    if (!named || !*named)
        return search_path(task, cache, language, compiler);
    if (!find_program(named, compiler))
        return ttg_refuse(&task->failure, TTG_HOST_SHORTAGE, "the compiler %s, which %s names, was not found", named,
                          language->variable);
    return examine(task, cache, language, compiler);
}

/* It comes with the assembler and the linker, so it lies where the compiler finds those. */
static bool find_objcopy(struct ttg_task *task, struct ttg_compiler *compiler)
{
    struct ttg_compiler found;
    if (!find_program("objcopy", &found) && !find_program("/usr/bin/objcopy", &found))
        return ttg_refuse(&task->failure, TTG_HOST_SHORTAGE, "objcopy was not found for %s: install binutils",
                          task->name);
    memcpy(compiler->objcopy, found.path, sizeof found.path);
    return true;
}

/* clang takes longer to start than the linker takes to link, and its libraries are gcc's. */
static void find_linker(struct ttg_compiler *compiler)
{
    struct ttg_compiler gxx;
    const bool quicker =
        compiler->clang && strncmp(compiler->path, "/usr/bin/", 9) == 0 && find_program("/usr/bin/g++", &gxx);
    memcpy(compiler->linker, quicker ? gxx.path : compiler->path, sizeof compiler->linker);
}

bool ttg_choose_compiler(struct ttg_task *task, struct ttg_cache *cache, bool cxx, struct ttg_compiler *compiler)
{
    if (!choose(task, cache, &languages[cxx], compiler))
        return false;
    find_linker(compiler);
    return find_objcopy(task, compiler);
}
