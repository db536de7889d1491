/* What the tests of users' kernels share. */
#pragma once
#include "tests/support/support.h"

#define ASSERT_CONTAINS(text, part) assert_contains((text), (part), __FILE__, __LINE__)
void assert_contains(const char *text, const char *part, const char *file, int line);

/* A program of one reader on core (0, 0). */
struct lone_kernel {
    struct ttgrid_program *program;
    struct ttgrid_kernel *kernel;
};
struct lone_kernel lone_file(const char *path);
struct lone_kernel lone_text(const char *name, const char *text);

/* Runs a program that must have no warning, and returns what it printed without the labels. */
const char *prints_of(struct ttgrid_device *device, const struct ttgrid_program *program);
const char *prints_in(struct ttgrid_result *result);

/* Give daemons that start later an empty cache, and a compiler that runs this shell text before it makes a module. */
void use_compiler(const char *first);
void use_cxx_compiler(const char *compiler, const char *first);

/* The one that scripts/packages installs. */
#define CLANGXX "clang++-19"

/* Adds a kernel of tests/kernels/sources. */
struct ttgrid_kernel *add_source(struct ttgrid_program *program, const char *name, enum ttgrid_kernel_type type,
                                 const struct ttgrid_range *cores, size_t range_count);
