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
    struct ttgrid_result *result = test_run(device, program, NULL);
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

void use_compiler(const char *first)
{
    const char *path = test_write_file("compiler", test_format("#!/bin/sh\n%s\nexec gcc \"$@\"\n", first));
    cr_assert_eq(chmod(path, 0700), 0);
    setenv("TTGRID_CC", path, 1);
    setenv("TTGRID_CACHE", test_path("cache"), 1);
}
