/* Any bytes as one of tt-metal's build folders. Form feeds divide them among its files. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/metal/builds/builds.h"
#include "client/metal/run/environment.h"
#include "tests/fuzz/fuzz.h"

#define BUILD "k/1/brisc"

/* The first is the stand-in's, where a newline stands for a zero. */
static const char *const files[] = {
    "k/1/brisc/ttgrid.record",
    "k/1/chlkc_descriptors.h",
    "k/1/kernel_includes.hpp",
    "k/1/chlkc_math.cpp",
    "k/1/kernel_bindings_generated.h",
    "k/1/defines_generated.h",
    "wheel/RECORD",
    "k.cpp",
};
static const char *const folders[] = {"wheel", "k", "k/1", BUILD};
static char root[] = "/tmp/ttgrid-fuzz-XXXXXX";

static void clean_up(void)
{
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        remove(files[i]);
    for (size_t i = sizeof folders / sizeof *folders; i-- > 0;)
        remove(folders[i]);
}

static void write_files(const uint8_t *data, const uint8_t *end)
{
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        FILE *file = fopen(files[i], "we");
        REQUIRE(file);
        for (; data < end && *data != '\f'; data++)
            fputc(i == 0 && *data == '\n' ? 0 : *data, file);
        data += data < end;
        REQUIRE(fclose(file) == 0);
    }
}

static void read_build(void)
{
    static const char token[] = TTG_TOKEN_MAGIC BUILD;
    struct ttg_metal_builds *builds = ttg_metal_builds_new(".");
    const struct ttg_metal_kernel *kernel;
    const enum ttgrid_status status = ttg_metal_builds_find(builds, token, sizeof token, &kernel);
    REQUIRE(status == TTGRID_OK || (status == TTGRID_INVALID && strstr(ttgrid_error(), "kernel k")));
    if (status == TTGRID_OK) {
        struct ttgrid_program *program = ttgrid_program_new();
        REQUIRE(ttg_metal_kernel_add(kernel, program, &(struct ttgrid_range){0}, 1));
        ttgrid_program_free(program);
    }
    ttg_metal_builds_free(builds);
}

static void remove_root(void) { remove(root); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char *start;
    if (!start)
        REQUIRE((start = getcwd(NULL, 0)) && mkdtemp(root) && atexit(remove_root) == 0 &&
                setenv(TTG_RUN_RECORD, "wheel/RECORD", 1) == 0);
    REQUIRE(chdir(root) == 0);
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        REQUIRE(mkdir(folders[i], 0700) == 0);
    write_files(data, data + size);
    read_build();
    clean_up();
    REQUIRE(chdir(start) == 0);
    return 0;
}
