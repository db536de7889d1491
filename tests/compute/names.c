/* Runs the cases of kernels/calls/, and has the words that their expected values are written in. */
#include <math.h>
#include <string.h>

#include "core/compute/vector/sfpu_table.h"
#include "tests/compute/rig.h"
#include "tests/compute/sfpu_references.h"

#undef A
#define A(tile) (double)at(run.a, tile, r, c)
#define ANY NAN
#define TILE(tile) (run.a + (size_t)(tile)*TTG_TILE_VALUES)
#define WORD(tile) ((uint32_t)(int32_t)A(tile))
#define A_ROW(tile) at(run.a, tile, 0, c)
#define A_COLUMN(tile) at(run.a, tile, r, 0)
#define B_ROW at(run.b, 0, 0, c)
#define B_COLUMN at(run.b, 0, r, 0)
#define TRANSPOSED(tile) at(run.a, tile, c, r)
#define FACES_TRANSPOSED(tile) at(run.a, tile, r / 16 * 16 + c % 16, c / 16 * 16 + r % 16)
#define PRODUCT product(&run, 0, 0, false, r, c)
#define CROSS_PRODUCT product(&run, 0, 0, true, r, c)
#define QUANTIZED (A(0) * 50 + 3)
#define INT8_BYTE(value) ((uint8_t)(int)fmin(fmax(value, -128), 127))

/* Between two tiles and their rows of 64 values. TILIZED counts 32 values at a time. */
#define TILIZED(first) raw_at(run.a, r * 64 + (first)*32 + c)
#define UNTILIZED(first_tile, page) untilized(TILE(first_tile), (page)*TTG_TILE_VALUES + ttg_tile_position(r, c))
static float untilized(const float *tiles, uint32_t index)
{
    return at(tiles, index % 64 / 32, index / 64, index % 32);
}

#define MEAN(rows) (column_sum(run.a, 0, rows, c) / (rows))
#define VARIANCE_AT(rows, column)                                                                                      \
    (column_squares(run.a, 0, rows, column, column_sum(run.a, 0, rows, column) / (rows)) / (rows))
/* A saved state keeps column LANE at (r, c). */
#define IN_LANES(group, value) (r / 4 == (group) && c < 16 && c % 2 == 0 ? (value) : 0)
#define LANE (r % 4 / 2 * 16 + c + r % 2)

static uint32_t place_of_largest(const float *values, uint32_t count, size_t stride)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = values[i * stride] > values[best * stride] ? i : best;
    return best;
}

static float largest(const float *values, uint32_t count, size_t stride)
{
    return values[place_of_largest(values, count, stride) * stride];
}

/* Rows 1 to 3 of a face after its maximum. Each held that of every fourth row, and keeps the loser of one comparison.
 */
static float runner_up(const float *column, size_t row)
{
    float below = -INFINITY;
    for (size_t other = row; other < 4; other++)
        below = fmaxf(below, largest(column + 32 * other, 4, 128));
    return fminf(below, largest(column + 32 * (row - 1), 4, 128));
}

/* Of a column of the tile's bytes, taken as rows. */
static float largest_of_rows(const float *tile, uint32_t column)
{
    float most = -INFINITY;
    for (uint32_t row = 0; row < 32; row++)
        most = fmaxf(most, raw_at(tile, 32 * row + column));
    return most;
}

/* The row, of 64, that a stable descending sort puts in this place. */
static uint32_t place_of_best(const float *tiles, uint32_t place, uint32_t column)
{
    for (uint32_t row = 0;; row++) {
        uint32_t ahead = 0;
        for (uint32_t other = 0; other < 64; other++)
            ahead += other < row ? at(tiles, 0, other, column) >= at(tiles, 0, row, column)
                                 : at(tiles, 0, other, column) > at(tiles, 0, row, column);
        if (ahead == place)
            return row;
    }
}

static double window_pool(const struct outcome *run, bool maximum, uint32_t rows, uint32_t column)
{
    double result = maximum ? -INFINITY : 0;
    for (uint32_t row = 0; row < rows; row++) {
        const double value = raw_at(run->a, 2 * TTG_TILE_VALUES + row * 64 + 32 + column);
        result = maximum ? fmax(result, value) : result + value;
    }
    return result;
}

static double every_fourth_row(const float *tile, uint32_t row, uint32_t column)
{
    return row < 32 ? at(tile, 0, row, column) + every_fourth_row(tile, row + 4, column) : 0;
}

static double moving_average(const float *tile, uint32_t row, uint32_t column)
{
    return 2 * at(tile, 0, row, column) + (row > 0 ? moving_average(tile, row - 1, column) / 2 : 0);
}

/* In the first face, the even column of a pair comes after the odd one four rows up. */
static double vector_product(const float *tile, uint32_t row, uint32_t column)
{
    const double before = column % 2 ? vector_product(tile, row, column - 1)
                          : row >= 4 ? vector_product(tile, row - 4, column + 1)
                                     : 1;
    return before * at(tile, 0, row, column);
}

/* The reference of a row, at A(0). */
#define ROW(name, a, b) by_reference(TTK_SFPU_##name, A(0), a, b)
static double by_reference(enum ttk_sfpu_function function, double x, float a, float b)
{
    uint32_t result;
    cr_assert(sfpu_references[function].evaluate((const uint32_t[6]){bits_of((float)x), 0, 0, bits_of(a), bits_of(b)},
                                                 &result));
    return value_of(result);
}

enum language { IN_C = 1, IN_FIRST = 2, IN_SECOND = 4 };
#define ALL(...) CASE(IN_C | IN_FIRST | IN_SECOND, __VA_ARGS__)
#define ONLY_C(...) CASE(IN_C, __VA_ARGS__)
#define CXX(...) CASE(IN_FIRST | IN_SECOND, __VA_ARGS__)
#define FIRST(...) CASE(IN_FIRST, __VA_ARGS__)
#define SECOND(...) CASE(IN_SECOND, __VA_ARGS__)

static const struct {
    uint32_t languages;
    const char *file;
    int line;
} cases[] = {
#define CASE(languages, ...) {languages, __FILE__, __LINE__},
#include "tests/compute/kernels/calls/all.h"
#undef CASE
};

static double expected(uint32_t which, struct outcome run, uint32_t r, uint32_t c)
{
#define CASE(languages, value, ...)                                                                                    \
    if (which-- == 0)                                                                                                  \
        return value;
#include "tests/compute/kernels/calls/all.h"
    return 0;
}

static struct rig rig_of(const char *kernel)
{
    struct test_rng rng = {5};
    float *a = filled(4, 0), *b = filled(4, 1);
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++) {
        a[i] = (float)test_between(&rng, 0, 8) - 4;
        a[TTG_TILE_VALUES + i] = (float)test_between(&rng, 0, 8) - 4;
        a[2 * TTG_TILE_VALUES + i] = -(float)test_between(&rng, 1, 9);
        a[3 * TTG_TILE_VALUES + i] = (float)((i * 37 + i / 32 * 11 + 7) % 251) - 125;
        b[i] = i == 0 ? 3 : (float)test_between(&rng, 0, 8) - 4;
        b[2 * TTG_TILE_VALUES + i] = floorf((float)i / 32);
        b[3 * TTG_TILE_VALUES + i] = floorf((float)i / 32) + 32;
    }
    return (struct rig){.kernel = kernel,
                        .a_tiles = 4,
                        .b_tiles = 4,
                        .out_tiles = 1,
                        .a = a,
                        .b = b,
                        .float32 = true,
                        .fp32_dst = true,
                        .full_sync = true,
                        .option = "strict"};
}

static void check_values(uint32_t which, struct outcome run)
{
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++) {
        const double want = expected(which, run, i / 32, i % 32);
        if (!isnan(want) && run.out[i] != want && !(fabs(run.out[i] - want) <= 2e-6 * fmax(fabs(want), 1))) {
            cr_expect_fail("%s:%d: (%u, %u) is %.9g, not %.9g", cases[which].file, cases[which].line, i / 32, i % 32,
                           run.out[i], want);
            return;
        }
    }
}

/* The cases leave their inputs in the buffers, and some take Float32 through the source registers. */
static void check_findings(const struct ttgrid_result *result)
{
    const struct ttgrid_finding *finding;
    for (size_t i = 0; (finding = ttgrid_result_finding_at(result, i)); i++) {
        const char *code = ttgrid_finding_code(finding);
        cr_expect(!strcmp(code, "cb-left-open") || !strcmp(code, "precision-loss"), "%s",
                  ttgrid_finding_message(finding));
    }
}

/* Each name must reach its own row, with its operands in order. */
static void check_sfpu_rows(struct rig rig, uint32_t rows)
{
    struct test_rng rng = {3};
    float *a = test_values(&rng, 3 * TTG_TILE_VALUES, -2, 2);
    rig.scenario = EVERY_SFPU_ROW;
    rig.a = a, rig.a_tiles = 3, rig.b_tiles = 0, rig.out_tiles = rows;
    const struct outcome run = rig_run_clean(rig);
    for (uint32_t row = 0; row < rows; row++) {
        const struct sfpu_reference *reference = &sfpu_references[row];
        cr_assert_not_null(reference->evaluate, "%s has no reference", ttg_sfpu_functions[row].name);
        for (uint32_t i = 0, want; i < TTG_TILE_VALUES; i++) {
            uint32_t words[] = {0, 0, 0, bits_of(2), bits_of(0.5F), bits_of(3)};
            for (uint32_t tile = 0; tile < 3; tile++)
                words[tile] = bits_of(a[tile * TTG_TILE_VALUES + i]) & 0xFFFFE000; /* what SrcA keeps */
            const uint32_t got = bits_of(run.out[row * TTG_TILE_VALUES + i]);
            if (reference->evaluate(words, &want) && !sfpu_result_agrees(reference, got, want, TTG_DST_FLOAT32))
                cr_assert_fail("%s gives %#x, not %#x", ttg_sfpu_functions[row].name, got, want);
        }
    }
}

static void check_cases(struct rig rig, const uint32_t *batch, uint32_t count)
{
    rig.scenarios = batch, rig.scenario_count = count;
    struct outcome run = rig_run(rig);
    check_findings(run.result);
    cr_assert_not_null(run.out, "the cases from %s:%d on: %s", cases[*batch].file, cases[*batch].line, ttgrid_error());
    for (uint32_t i = 0; i < count; i++, run.out += TTG_TILE_VALUES)
        check_values(batch[i], run);
}

static void check_language(enum language language, const char *kernel)
{
    const struct rig rig = rig_of(kernel);
    uint32_t chosen[sizeof cases / sizeof cases[0]], count = 0;
    for (uint32_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        if (cases[i].languages & language)
            chosen[count++] = i;
    for (uint32_t first = 0; first < count; first += RIG_CORES)
        check_cases(rig, &chosen[first], count - first < RIG_CORES ? count - first : RIG_CORES);
    /* These are the first of the irregular rows, and of the variants. */
    check_sfpu_rows(rig, language == IN_C ? TTK_SFPU_exp_tile : TTK_SFPU_power_tile);
}

Test(names, all_do_their_work_in_c) { check_language(IN_C, "calls/in_c.c"); }
Test(names, all_do_their_work_in_the_first_generation) { check_language(IN_FIRST, "calls/in_first_generation.cpp"); }
Test(names, all_do_their_work_in_the_second_generation) { check_language(IN_SECOND, "calls/in_second_generation.cpp"); }
