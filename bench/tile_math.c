/* CPU time of each tile function on one core: tile_math [auto|portable|avx2|avx512] [part of a row's name].
 * A figure is the best of several batches, since other work on the host only ever adds time. */
#include <stdio.h>
#include <time.h>

#include "chip/convert.h"
#include "chip/math/tile_math.h"

enum { SIDE = 8, BATCHES = 40 };

struct work {
    const char *name;
    size_t (*run)(const struct work *work); /* returns the number of tiles */
    struct ttg_math_mode mode;
    uint8_t choice; /* a format, an operation or a dimension */
    bool flag;      /* the second form: accumulate, maximum or untilize */
};

static struct ttg_tile_math math;
static float window[TTG_TILE_VALUES];
static struct ttg_tile l1[2], a, b, dst[SIDE];
alignas(64) static uint8_t blocks[2][SIDE][SIDE][2 * TTG_TILE_VALUES];

/* One step of a subblock of 4x2, preparation included. A choice of 1 puts a tiny value in the right operand, and 2 a
 * huge one. */
static size_t matmul(const struct work *work)
{
    enum { ROWS = 4, COLUMNS = 2 };
    static struct ttg_matmul_operand left, rights[COLUMNS];
    l1[1].bits[0] = ttg_float_to_bf16((const float[]){1, 1e-30F, 1e30F}[work->choice]);
    for (size_t column = 0; column < COLUMNS; column++)
        math.prepare_right(&rights[column], &l1[1], TTG_BFLOAT16, false, work->mode);
    for (size_t row = 0; row < ROWS; row++) {
        math.prepare_left(&left, &l1[0], TTG_BFLOAT16, work->mode);
        for (size_t column = 0; column < COLUMNS; column++)
            math.matmul(&dst[row * COLUMNS + column], &left, &rights[column], work->mode);
    }
    return (size_t)ROWS * COLUMNS;
}

/* A subblock of 2x4 through `choice` steps, straight from two blocks in L1. Only fast math has this shortcut. */
static size_t chain(const struct work *work)
{
    struct ttg_product_chain steps = {.rows = 2,
                                      .columns = 4,
                                      .steps = work->choice,
                                      .left_stride = sizeof blocks[0][0],
                                      .right_stride = sizeof blocks[0][0][0],
                                      .follows_on = true};
    for (uint32_t step = 0; step < steps.steps; step++) {
        steps.left[step] = blocks[0][0][step];
        steps.right[step] = blocks[1][step][0];
    }
    math.from_l1.matmul_chain(dst, &steps, work->mode);
    return (size_t)steps.rows * steps.columns * steps.steps;
}

static size_t eltwise(const struct work *work)
{
    math.eltwise(dst, &a, &b, (enum ttg_eltwise_op)work->choice, work->flag, work->mode);
    return 1;
}

static size_t reduce(const struct work *work)
{
    struct ttg_reduction reduction = {.dim = (enum ttg_dim)work->choice, .max = work->flag, .source = TTG_BFLOAT16};
    math.reduce(dst, &a, &b, &reduction, work->mode);
    return 1;
}

static size_t unpack(const struct work *work)
{
    math.unpack(dst, &l1[0], (enum ttg_format)work->choice, TTG_TF32);
    return 1;
}

static size_t pack(const struct work *work)
{
    struct ttg_pack_settings settings = {(enum ttg_format)work->choice, .dst_format = work->mode.dst_format,
                                         .accumulate = work->flag};
    math.pack(dst, &a, &settings);
    return 1;
}

static size_t move(const struct work *work)
{
    math.move(dst, &a, work->mode.dst_format);
    return 1;
}

static size_t rearrange(const struct work *work)
{
    if (work->choice == TTG_BROADCAST_NONE)
        math.transpose(dst);
    else
        math.broadcast(dst, (enum ttg_broadcast)work->choice, 0);
    return 1;
}

static size_t host(const struct work *work)
{
    if (work->flag)
        ttg_untilize((enum ttg_format)work->choice, dst, TTG_TILE_SIDE, TTG_TILE_SIDE, TTG_TILE_SIDE, &l1[0]);
    else
        ttg_tilize((enum ttg_format)work->choice, dst, window, TTG_TILE_SIDE, TTG_TILE_SIDE, TTG_TILE_SIDE);
    return 1;
}

static const struct work works[] = {
    {"matmul LoFi, 16-bit DST", matmul, {1, false}, 0, false},
    {"matmul HiFi2, 16-bit DST", matmul, {2, false}, 0, false},
    {"matmul HiFi4, 16-bit DST", matmul, {4, false}, 0, false},
    {"matmul HiFi2, 32-bit DST", matmul, {2, true}, 0, false},
    {"matmul HiFi4, 32-bit DST", matmul, {4, true}, 0, false},
    {"matmul HiFi2, a tiny value", matmul, {2, false}, 1, false},
    {"matmul HiFi2, a huge value", matmul, {2, false}, 2, false},
    {"matmul HiFi2, chain of 8", chain, {2, false}, 8, false},
    {"matmul HiFi2, chain of 1", chain, {2, false}, 1, false},
    {"add, 16-bit DST", eltwise, {4, false}, TTG_ELTWISE_ADD, false},
    {"add, 32-bit DST", eltwise, {4, true}, TTG_ELTWISE_ADD, false},
    {"add onto 32-bit DST", eltwise, {4, true}, TTG_ELTWISE_ADD, true},
    {"mul HiFi4, 16-bit DST", eltwise, {4, false}, TTG_ELTWISE_MUL, false},
    {"mul HiFi4, 32-bit DST", eltwise, {4, true}, TTG_ELTWISE_MUL, false},
    {"mul HiFi4 onto 32-bit DST", eltwise, {4, true}, TTG_ELTWISE_MUL, true},
    {"row sum HiFi4, 32-bit DST", reduce, {4, true}, TTG_DIM_ROW, false},
    {"column sum HiFi4, 16-bit DST", reduce, {4, false}, TTG_DIM_COLUMN, false},
    {"row max", reduce, {4, false}, TTG_DIM_ROW, true},
    {"unpack bfloat16", unpack, {0}, TTG_BFLOAT16, false},
    {"unpack float32", unpack, {0}, TTG_FLOAT32, false},
    {"unpack bfloat8_b", unpack, {0}, TTG_BFLOAT8_B, false},
    {"pack bfloat16", pack, {4, true}, TTG_BFLOAT16, false},
    {"pack float32", pack, {4, true}, TTG_FLOAT32, false},
    {"pack bfloat8_b", pack, {4, true}, TTG_BFLOAT8_B, false},
    {"pack onto bfloat16", pack, {4, false}, TTG_BFLOAT16, true},
    {"pack onto float32", pack, {4, true}, TTG_FLOAT32, true},
    {"move", move, {4, true}, 0, false},
    {"transpose", rearrange, {0}, TTG_BROADCAST_NONE, false},
    {"broadcast a row", rearrange, {0}, TTG_BROADCAST_ROW, false},
    {"broadcast a column", rearrange, {0}, TTG_BROADCAST_COLUMN, false},
    {"host tilize bfloat16", host, {0}, TTG_BFLOAT16, false},
    {"host untilize bfloat16", host, {0}, TTG_BFLOAT16, true},
    {"host tilize bfloat8_b", host, {0}, TTG_BFLOAT8_B, false},
    {"host untilize bfloat8_b", host, {0}, TTG_BFLOAT8_B, true},
};

static double cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double nanoseconds_per_tile(const struct work *work)
{
    double best = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        memset(dst, 0, sizeof dst);
        size_t tiles = 0;
        double start = cpu_nanoseconds();
        while (tiles < 128)
            tiles += work->run(work);
        double each = (cpu_nanoseconds() - start) / (double)tiles;
        best = batch == 0 || each < best ? each : best;
    }
    return best;
}

static void make_inputs(void)
{
    uint32_t seed = 1;
    for (size_t t = 0; t < 2; t++) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
            seed = seed * 1664525 + 1013904223;
            window[i] = (float)(seed >> 8) * 0x1p-23F - 1;
        }
        ttg_tilize(TTG_BFLOAT16, &l1[t], window, TTG_TILE_SIDE, TTG_TILE_SIDE, TTG_TILE_SIDE);
        for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
            memcpy(blocks[t][i / SIDE][i % SIDE], &l1[t], sizeof blocks[0][0][0]);
    }
    math.unpack(&a, &l1[0], TTG_BFLOAT16, TTG_BFLOAT16);
    /* Values from 1 to 2, as b also serves for a scaler. */
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        b.values[i] = ttg_bf16_to_float(ttg_float_to_bf16(1.5F + window[i] * 0.4F));
}

int main(int argc, char **argv)
{
    struct ttg_math_choice choice = {.defect = true};
    while (argc > 1 && choice.isa < TTG_ISAS && strcmp(argv[1], ttg_isa_names[choice.isa]) != 0)
        choice.isa++;
    if (choice.isa == TTG_ISAS || !ttg_tile_math_init(&math, choice)) {
        fputs("usage: tile_math [auto|portable|avx2|avx512] [part of a row's name]; the processor must have the set\n",
              stderr);
        return 2;
    }
    make_inputs();
    printf("ns per tile, %-19s %9s %9s\n", math.isa_name, "exact", "fast");
    for (const struct work *work = works; work < works + sizeof works / sizeof *works; work++) {
        if (argc > 2 && !strstr(work->name, argv[2]))
            continue;
        printf("%-32s", work->name);
        for (int fast = 0; fast < 2; fast++) {
            choice.fast = fast;
            ttg_tile_math_init(&math, choice);
            if (work->run == chain && !math.from_l1.matmul_chain)
                printf(" %9s", "");
            else
                printf(" %9.0f", nanoseconds_per_tile(work));
        }
        putchar('\n');
    }
    return 0;
}
