/* One core that streams tiles from two tensors through a compute kernel into a third. */
#pragma once
#include "chip/format.h"
#include "tests/compute/kernels/scenarios.h"
#include "tests/support/support.h"

enum { RIG_CORES = 8 };

/* Zero is the default of every field after `scenario`. */
struct rig {
    const char *kernel; /* a file in kernels/ */
    uint32_t scenario;
    uint32_t a_tiles, b_tiles, out_tiles;
    const float *a, *b; /* row-major within each tile; by default, small whole numbers */
    bool float32;       /* for all three tensors, in place of bfloat16 */
    bool int32;
    bool fp32_dst, full_sync, unpack_to_dest, fast_math, approximate, unchecked;
    uint32_t out_pages; /* of CB_OUT, whose default is 8 */
    const char *option; /* a run option to turn on */
    const char *unrounded;
    const char *arch; /* of a test's first run, whose device the later ones share */
    /* In place of `scenario`, up to RIG_CORES that run side by side. Their outputs follow one another. */
    const uint32_t *scenarios;
    uint32_t scenario_count;
};

struct outcome {
    struct ttgrid_result *result;
    const float *a, *b, *out;
};

struct outcome rig_run(struct rig rig);
/* The same, and fails the test unless the run is free of errors and warnings. */
struct outcome rig_run_clean(struct rig rig);

/* The first finding of that level has the code, blames the line that is marked with the scenario, and says `words`. */
void rig_expect_finding(struct rig rig, const char *scenario, enum ttgrid_level level, const char *code,
                        const char *words);

static inline float at(const float *tiles, uint32_t tile, uint32_t row, uint32_t column)
{
    return tiles[tile * TTG_TILE_VALUES + row * TTG_TILE_SIDE + column];
}

/* The value that lies `index` values into the tensor's bytes. */
float raw_at(const float *tiles, uint32_t index);

/* Fails the test unless the first `rows` and `columns` of a tile equal an expression in r and c, within a relative
 * tolerance. */
#define EXPECT_PART(run, tile, rows, columns, tolerance, expression)                                                   \
    for (uint32_t r = 0; r < (rows); r++)                                                                              \
        for (uint32_t c = 0; c < (columns); c++)                                                                       \
    expect_value(at((run).out, tile, r, c), (expression), tolerance, __LINE__, r, c)
#define EXPECT_TILE(run, tile, expression) EXPECT_PART(run, tile, 32, 32, 0, expression)
void expect_value(double got, double want, double tolerance, int line, uint32_t row, uint32_t column);

/* Within those expressions, the inputs' values at the same place. */
#define A(tile) at(run.a, tile, r, c)
#define B(tile) at(run.b, tile, r, c)

float *filled(uint32_t tiles, float value);
double product(const struct outcome *run, uint32_t a_tile, uint32_t b_tile, bool transpose, uint32_t row,
               uint32_t column);
double row_sum(const float *tiles, uint32_t count, uint32_t row);
/* In these two, rows run on from tile to tile. */
double column_sum(const float *tiles, uint32_t first_row, uint32_t rows, uint32_t column);
double column_squares(const float *tiles, uint32_t first_row, uint32_t rows, uint32_t column, double mean);

/* Fails the test unless the output, from that page on, holds the rows of `count` tiles of A side by side. */
void expect_rows(const struct outcome *run, uint32_t page, uint32_t first_tile, uint32_t count);
