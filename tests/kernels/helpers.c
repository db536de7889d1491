#include "tests/kernels/helpers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void assert_contains(const char *text, const char *part, const char *file, int line)
{
    cr_assert(strstr(text, part), "%s:%d: no \"%s\" in:\n%.3000s", file, line, part, text);
}

struct lone_kernel lone_file(const char *path)
{
    struct ttgrid_program *program = test_program();
    return (struct lone_kernel){program, ttgrid_program_add_kernel(program, path, TTGRID_READER, CORES(0, 0, 0, 0))};
}

struct lone_kernel lone_text(const char *name, const char *text)
{
    struct ttgrid_program *program = test_program();
    return (struct lone_kernel){program, test_kernel(program, name, TTGRID_READER, CORES(0, 0, 0, 0), text)};
}

struct ttgrid_kernel *add_source(struct ttgrid_program *program, const char *name, enum ttgrid_kernel_type type,
                                 const struct ttgrid_range *cores, size_t range_count)
{
    const char *path = test_source_path(test_format("tests/kernels/sources/%s", name));
    return ttgrid_program_add_kernel(program, path, type, cores, range_count);
}

const char *prints_of(struct ttgrid_device *device, const struct ttgrid_program *program)
{
    return prints_in(test_run(device, program, NULL));
}

const char *prints_in(struct ttgrid_result *result)
{
    test_assert_clean(result);
    const char *labelled = ttgrid_result_render(result, TTGRID_AS_PRINTS);
    char *plain = test_alloc(strlen(labelled) + 1), *end = plain;
    for (const char *line = labelled; *line;) {
        const char *text = strstr(line, ": ");
        cr_assert_not_null(text, "a line has no label: %s", line);
        size_t length = strcspn(text, "\n") + 1;
        end = mempcpy(end, text + 2, length - 2);
        line = text + length;
    }
    return plain;
}

static void wrap_compiler(const char *variable, const char *compiler, const char *first)
{
    const char *path = test_write_file(
        variable, test_format("#!/bin/sh\ncase \"$*\" in *-shared*)\n%s\nesac\nexec %s \"$@\"\n", first, compiler));
    cr_assert_eq(chmod(path, 0700), 0);
    setenv(variable, path, 1);
    setenv("TTGRID_CACHE", test_path("cache"), 1);
}

void use_compiler(const char *first) { wrap_compiler("TTGRID_CC", "gcc", first); }

void use_cxx_compiler(const char *compiler, const char *first) { wrap_compiler("TTGRID_CXX", compiler, first); }
