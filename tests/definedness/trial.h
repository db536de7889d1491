/* Programs of the kernels in kernels/, and what is asked of their findings. */
#pragma once
#include "tests/definedness/kernels/scenes.h"
#include "tests/support/support.h"

/* A tiled tensor in DRAM, which nothing has written. */
struct ttgrid_spec *named_spec(const char *name, uint32_t rows, uint32_t columns, enum ttgrid_dtype dtype);
/* Writes values between 1 and 2. */
void fill_tensor(struct ttgrid_tensor *tensor);

struct ttgrid_kernel *add_test_kernel(struct ttgrid_program *program, const char *name, enum ttgrid_kernel_type type,
                                      const struct ttgrid_range *cores, size_t range_count);

#define NO_COMPUTE ((enum work)(PACK_UNTILIZE + 1))

/* One tile from x, through the compute kernel, to out. If out is sharded, the packer writes it in place. */
struct ttgrid_program *tile_program(const struct ttgrid_tensor *x, enum fill a, enum fill b, enum work work,
                                    const struct ttgrid_tensor *out);

/* The line of a kernel whose comment is "@tag". */
uint32_t tagged_line(const char *file, const char *tag);
void assert_site(const struct ttgrid_finding *finding, size_t index, const char *tag);
/* The first finding has this code, blames the tagged line, and has the text in its message. */
const struct ttgrid_finding *assert_first(struct ttgrid_result *result, const char *code, const char *tag,
                                          const char *text);
