#include "client/metal/device/layout.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plan/compilers.h"
#include "plan/file.h"

enum { MOST_OUTPUT_BYTES = 16 << 20 };

static const struct {
    const char *probe;
    bool required;
} items[] = {
#define ITEM(name, required, probe) {probe, required},
    TTG_LAYOUT_ITEMS(ITEM)
#undef ITEM
};

/* The answers are strings in the assembly, so nothing has to be linked or run. The template lets a field be missing.
 * The assertions are what the library takes for granted. */
static const char probe[] =
    "#include <cstddef>\n"
    "#include \"hostdev/dev_msgs.h\"\n"
    "#include \"tt-metalium/circular_buffer_constants.h\"\n"
    "static_assert(RUN_MSG_INIT == 0x40 && RUN_MSG_GO == 0x80 && RUN_MSG_DONE == 0 && WatcherEnabled == 3);\n"
    "static_assert(sizeof(go_msg_t) == 4 && offsetof(go_msg_t, signal) == 3 && PROCESSOR_COUNT == 5);\n"
    "static_assert(UINT32_WORDS_PER_LOCAL_CIRCULAR_BUFFER_CONFIG == 4);\n"
    "#define REGION(at, bytes) asm volatile(\".ascii \\\"ttgrid: %c0 %c1 %c2\\\"\" :: \"i\"(item), \"i\"(at), "
    "\"i\"(bytes))\n"
    "#define MAILBOX(field) if constexpr (requires(Box box) { sizeof(box.field); }) \\\n"
    "    REGION(MEM_MAILBOX_BASE + __builtin_offsetof(Box, field), sizeof(((Box *)0)->field))\n"
    "#define LAUNCH(field) MAILBOX(launch[0].kernel_config.field)\n"
    "template <class Box> void probe() {\n"
#define ITEM(name, required, find) "{ constexpr int item = __COUNTER__ - first - 1; " find "; }\n"
    "constexpr int first = __COUNTER__;\n" TTG_LAYOUT_ITEMS(ITEM)
#undef ITEM
        "}\n"
        "template void probe<mailboxes_t>();\n";

/* Any compiler of C++20 will do. */
static const char *const compilers[] = {TTG_CXX_NAMES, NULL};

struct answer {
    char *assembly, *messages; /* the messages list the headers, each after dots and a space */
};

static char *read_whole(int fd)
{
    char path[32], *bytes = NULL;
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    size_t size;
    return ttg_file_read(path, MOST_OUTPUT_BYTES, &bytes, &size) == 0 ? bytes : NULL;
}

/* Returns an errno. streams become the compiler's standard input, output and error. */
static int run_compiler(const char *compiler, const char *tree, const struct ttg_arch *arch, const int streams[3])
{
    const bool wormhole = strcmp(arch->name, "wormhole") == 0;
    char chip_folder[64];
    snprintf(chip_folder, sizeof chip_folder, "-Itt_metal/hw/inc/internal/tt-1xx/%s", arch->name);
    const char *const argv[] = {compiler,
                                "-std=c++20",
                                "-w",
                                "-H",
                                "-S",
                                "-o-",
                                "-DKERNEL_BUILD",
                                "-DTENSIX_FIRMWARE",
                                "-Dtt_l1_ptr=",
                                wormhole ? "-DARCH_WORMHOLE" : "-DARCH_BLACKHOLE",
                                "-I.",
                                "-Itt_metal",
                                "-Itt_metal/api",
                                "-Itt_metal/hostdevcommon/api",
                                "-Itt_metal/hw/inc",
                                "-Itt_metal/hw/inc/internal/tt-1xx",
                                chip_folder,
                                wormhole ? "-Itt_metal/hw/inc/internal/tt-1xx/wormhole/wormhole_b0_defines" : "-I.",
                                "-xc++",
                                "-",
                                NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addchdir_np(&files, tree);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&files, streams[i], i);
    pid_t pid;
    const int error = posix_spawnp(&pid, compiler, &files, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&files);
    while (error == 0 && waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    return error;
}

static int ask(const char *compiler, const char *tree, const struct ttg_arch *arch, struct answer *answer)
{
    int streams[3], error = 0;
    for (int i = 0; i < 3; i++)
        if ((streams[i] = memfd_create("ttgrid-probe", MFD_CLOEXEC)) < 0)
            error = errno;
    if (error == 0)
        error = pwrite(streams[0], probe, strlen(probe), 0) < 0 ? errno : run_compiler(compiler, tree, arch, streams);
    if (error == 0 && (!(answer->assembly = read_whole(streams[1])) || !(answer->messages = read_whole(streams[2]))))
        error = ENOMEM;
    for (int i = 0; i < 3; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return error;
}

static enum ttgrid_status ask_any_compiler(const char *tree, const struct ttg_arch *arch, struct answer *answer)
{
    if (access(tree, X_OK) < 0)
        return ttg_invalid("cannot read the tree %s: %s", tree, strerror(errno));
    const char *named = getenv("TTGRID_CXX");
    char *path = named && strchr(named, '/') ? realpath(named, NULL) : NULL;
    const char *const *compiler = named && named[0] ? (const char *const[]){path ? path : named, NULL} : compilers;
    int error = ENOENT;
    for (; *compiler && error == ENOENT; compiler++)
        error = ask(*compiler, tree, arch, answer);
    free(path);
    if (error != 0)
        return ttg_fail(TTGRID_UNAVAILABLE,
                        "cannot run a C++ compiler (%s): " TTG_COMPILER_ADVICE ", or name one in TTGRID_CXX",
                        strerror(error));
    return TTGRID_OK;
}

static enum ttgrid_status read_items(const char *assembly, const struct ttg_arch *arch,
                                     struct ttg_mailbox_layout *layout)
{
    static const char mark[] = "\"ttgrid: ";
    *layout = (struct ttg_mailbox_layout){0};
    for (char *next = strstr(assembly, mark); next; next = strstr(next, mark)) {
        const uint64_t item = strtoull(next + strlen(mark), &next, 10);
        const uint64_t address = strtoull(next, &next, 10), bytes = strtoull(next, &next, 10);
        if (item < TTG_LAYOUT_ITEM_COUNT && address < arch->l1_bytes && bytes <= arch->l1_bytes - address &&
            (item <= TTG_AT_BANK_TABLES || bytes <= sizeof(uint64_t)))
            layout->items[item] = (struct ttg_low_range){(uint32_t)address, (uint32_t)bytes};
    }
    for (size_t i = 0; i < TTG_LAYOUT_ITEM_COUNT; i++)
        if (items[i].required && layout->items[i].bytes == 0)
            return ttg_invalid("its hostdev/dev_msgs.h has no %s", items[i].probe);
    return TTGRID_OK;
}

static enum ttgrid_status read_answer(const struct answer *answer, const char *tree, const struct ttg_arch *arch,
                                      struct ttg_mailbox_layout *layout)
{
    const char *error = strstr(answer->messages, "error: ");
    while (error && error > answer->messages && error[-1] != '\n')
        error--;
    if (error)
        ttg_set_error("%.*s", (int)strcspn(error, "\n"), error);
    if (error || read_items(answer->assembly, arch, layout) != TTGRID_OK)
        return ttg_invalid("the launch messages of the tt-metal in %s are not of a kind that ttgrid knows: %s", tree,
                           ttgrid_error());
    return TTGRID_OK;
}

/* ---- The cache: the compiler's answer, under all that it depends on ---- */

static json_t *fingerprint(const char *tree, const char *messages)
{
    json_t *stamps = json_array();
    for (const char *line = messages; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        const char *name = line + strspn(line, ".");
        if (name == line || name[0] != ' ' || name[1] == '/')
            continue;
        char path[PATH_MAX];
        struct stat status = {0};
        snprintf(path, sizeof path, "%s/%.*s", tree, (int)strcspn(name + 1, "\n"), name + 1);
        stat(path, &status);
        json_array_append_new(stamps, json_sprintf("%jd %jd.%ld", (intmax_t)status.st_size,
                                                   (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
    }
    return json_pack("[ss o]", tree, probe, stamps);
}

static bool recall(const char *path, const char *tree, const struct ttg_arch *arch, struct ttg_mailbox_layout *layout)
{
    json_t *kept = json_load_file(path, 0, NULL), *then, *now = NULL;
    const char *assembly, *messages;
    const bool valid = json_unpack(kept, "[ss o]", &assembly, &messages, &then) == 0 &&
                       json_equal(then, now = fingerprint(tree, messages)) &&
                       read_items(assembly, arch, layout) == TTGRID_OK;
    json_decref(now);
    json_decref(kept);
    return valid;
}

/* A file that is cut short, or that two processes wrote, is not JSON or says the same. */
static void remember(const char *path, const char *tree, const struct answer *answer)
{
    json_t *kept = json_pack("[ss o]", answer->assembly, answer->messages, fingerprint(tree, answer->messages));
    if (kept)
        json_dump_file(kept, path, 0);
    json_decref(kept);
}

enum ttgrid_status ttg_layout_learn(const char *tree, const struct ttg_arch *arch, const char *cache,
                                    struct ttg_mailbox_layout *layout)
{
    char path[PATH_MAX];
    const bool cached = cache && snprintf(path, sizeof path, "%s/layout-%s.json", cache, arch->name) < PATH_MAX;
    if (cached && recall(path, tree, arch, layout))
        return TTGRID_OK;
    struct answer answer = {0};
    enum ttgrid_status status = ask_any_compiler(tree, arch, &answer);
    if (status == TTGRID_OK)
        status = read_answer(&answer, tree, arch, layout);
    if (status == TTGRID_OK && cached)
        remember(path, tree, &answer);
    free(answer.assembly);
    free(answer.messages);
    return status;
}
