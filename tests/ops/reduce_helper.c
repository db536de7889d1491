/* Every mode of ttgrid/reduce.h, on values whose results are exact, and the tile fillers beside it. */
#include <math.h>
#include <string.h>

#include "kernels/reduce/args.h"
#include "tests/ops/reduce_kernels/probe.h"
#include "tests/support/support.h"

/* The helper's enumerations, in its order. */
enum { SUM, AVG, MAX };
enum { ROW, COL, SCALAR };
enum { STREAMING, BATCHED, PRELOADED, PERSISTENT };

enum { SIDE = 32, TILE = SIDE * SIDE, JUNK = 100 };
static const struct ttgrid_range core = {0, 0, 0, 0};

static uint32_t result_count(const struct probe *p)
{
    return p->batches * (p->dim == ROW ? p->rows : p->dim == COL ? p->columns : 1);
}

static uint32_t chunk_of(const struct probe *p)
{
    const uint32_t room = (p->dst32 ? 4 : 8) - p->dst;
    return p->column_chunk && p->column_chunk < room ? p->column_chunk : room;
}

/* Where a call expects one of its tiles. */
static uint32_t place_of(const struct probe *p, uint32_t batch, uint32_t row, uint32_t column)
{
    if (p->dim == COL && p->input <= BATCHED) {
        const uint32_t first = column / chunk_of(p) * chunk_of(p), width = line_min(chunk_of(p), p->columns - first);
        return (batch * p->columns + first) * p->rows + row * width + column - first;
    }
    const uint32_t row_stride = p->row_stride ? p->row_stride : p->columns;
    return p->first_tile + batch * (p->batch_stride ? p->batch_stride : p->rows * row_stride) + row * row_stride +
           column;
}

static struct probe draw_probe(struct test_rng *rng, uint32_t pool, uint32_t dim, uint32_t input, uint32_t calls)
{
    struct probe p = {.pool = pool, .dim = dim, .input = input, .calls = calls, .last_count = SIDE};
    p.reconfig = test_between(rng, 0, 3);
    p.rows = test_between(rng, 1, 3);
    p.columns = test_between(rng, 1, dim == COL ? 10 : 3);
    p.batches = test_between(rng, 1, 2);
    p.column_chunk = test_between(rng, 0, 3);
    p.dst32 = test_between(rng, 0, 1);
    p.doubled = test_between(rng, 0, 1);
    p.shared_init = test_between(rng, 0, 1);
    p.plain_first = test_between(rng, 0, 2) == 0;
    p.dst = calls > 1 && !p.plain_first ? test_between(rng, 0, 3) : 0;
    if (pool != MAX && dim != SCALAR && test_between(rng, 0, 1))
        p.last_count = test_between(rng, 1, SIDE - 1);
    if (input >= PRELOADED && test_between(rng, 0, 1)) {
        p.first_tile = test_between(rng, 0, 2);
        p.row_stride = p.columns + test_between(rng, 0, 2);
        p.batch_stride = p.rows * p.row_stride + test_between(rng, 0, 2);
    }
    p.tiles_per_call = place_of(&p, p.batches - 1, p.rows - 1, p.columns - 1) + 1;
    return p;
}

/* Maxima are negative, so that a stray zero shows, and rare, so that a lost tile does. Sums stay below 256. */
static float draw_value(struct test_rng *rng, const struct probe *p)
{
    if (p->pool == MAX)
        return test_between(rng, 0, p->dim == SCALAR ? 2000 : 60) ? -127 : -(float)test_between(rng, 1, 126);
    return test_between(rng, 0, 5) ? 0 : (float)test_between(rng, 0, 2) - 1;
}

static void draw_tile(struct test_rng *rng, const struct probe *p, bool last, float *tile, float *result)
{
    const float weight = (p->pool != AVG ? 1.0F : p->dim == SCALAR ? 0.25F : 0.5F) * (p->doubled ? 2.0F : 1.0F);
    for (uint32_t i = 0; i < TILE; i++) {
        const uint32_t row = i / SIDE, column = i % SIDE;
        if (last && (p->dim == ROW ? column : row) >= p->last_count)
            continue;
        tile[i] = draw_value(rng, p);
        float *total = &result[p->dim == ROW ? row * SIDE : p->dim == COL ? column : 0];
        const float term = tile[i] * weight;
        *total = p->pool != MAX ? *total + term : *total == 0 ? term : fmaxf(*total, term);
    }
}

static float *draw_input(struct test_rng *rng, const struct probe *p, float *want)
{
    const size_t count = (size_t)p->calls * p->tiles_per_call * TILE;
    float *values = test_alloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = JUNK;
    for (uint32_t i = 0; i < p->calls * p->batches * p->rows * p->columns; i++) {
        const uint32_t column = i % p->columns, row = i / p->columns % p->rows;
        const uint32_t batch = i / p->columns / p->rows % p->batches, call = i / p->columns / p->rows / p->batches;
        const uint32_t result = p->dim == ROW   ? batch * p->rows + row
                                : p->dim == COL ? batch * p->columns + column
                                                : batch;
        draw_tile(rng, p, p->dim == ROW ? column + 1 == p->columns : row + 1 == p->rows,
                  &values[(call * p->tiles_per_call + place_of(p, batch, row, column)) * TILE], &want[result * TILE]);
    }
    return values;
}

static void add_cb(struct ttgrid_program *program, uint32_t index, enum ttgrid_dtype dtype, uint32_t tiles)
{
    ttgrid_program_add_cb(program, &core, 1, tiles * ttgrid_tile_bytes(dtype), NULL);
    ttgrid_program_add_cb_format(program, index, dtype, ttgrid_tile_bytes(dtype));
}

/* Adds a writer of whole tiles from LINE_CB_OUT, and returns the tensor that it fills. */
static struct ttgrid_tensor *add_output(struct ttgrid_device *device, struct ttgrid_program *program,
                                        enum ttgrid_dtype dtype, uint32_t tiles)
{
    struct ttgrid_tensor *output = test_tensor(device, test_spec(DIMS(tiles * SIDE, SIDE), dtype), NULL);
    struct ttgrid_kernel *writer = ttgrid_program_add_kernel(program, "builtin:reduce/writer", TTGRID_WRITER, &core, 1);
    const struct line_walk walk = {ttgrid_tensor_address(output), tiles * SIDE, SIDE, 1, 1, 1, 1};
    ttgrid_kernel_add_compile_args(writer, (const uint32_t *)&walk, LINE_WORDS(walk));
    ttgrid_kernel_add_accessor_args(writer, output);
    ttgrid_kernel_add_runtime_args(writer, core, ARGS(0, tiles));
    add_cb(program, LINE_CB_OUT, dtype, 1);
    return output;
}

static struct ttgrid_kernel *add_probe_kernel(struct ttgrid_program *program, const char *name,
                                              enum ttgrid_kernel_type type, const struct probe *p)
{
    const char *path = test_source_path(test_format("tests/ops/reduce_kernels/%s", name));
    struct ttgrid_kernel *kernel = ttgrid_program_add_kernel(program, path, type, &core, 1);
    ttgrid_kernel_add_common_args(kernel, (const uint32_t *)p, LINE_WORDS(*p));
    return kernel;
}

static void check_probe(struct ttgrid_device *device, struct test_rng *rng, struct probe p)
{
    static const enum ttgrid_dtype dtypes[] = {TTGRID_BFLOAT16, TTGRID_FLOAT32, TTGRID_BFLOAT8_B};
    _Static_assert((int)PROBE_OUT == (int)LINE_CB_OUT, "the built-in writer takes the results");
    const enum ttgrid_dtype input_dtype = dtypes[test_between(rng, 0, 2)];
    const uint32_t results = result_count(&p), input_tiles = p.calls * p.tiles_per_call;
    float *want = test_alloc(results * sizeof(float[TILE]));
    struct ttgrid_tensor *input =
        test_tensor(device, test_spec(DIMS(input_tiles * SIDE, SIDE), input_dtype), draw_input(rng, &p, want));
    p.address = ttgrid_tensor_address(input);

    struct ttgrid_program *program = test_program();
    add_cb(program, PROBE_IN, input_dtype, p.input == STREAMING ? 1 : p.tiles_per_call);
    add_cb(program, PROBE_SCALER, TTGRID_BFLOAT16, 2);
    add_cb(program, PROBE_ACCUMULATOR, dtypes[test_between(rng, 0, 1)], results);
    add_cb(program, PROBE_DECOY, TTGRID_BFLOAT4_B, 1);
    struct ttgrid_tensor *output = add_output(device, program, dtypes[test_between(rng, 0, 1)], results);
    ttgrid_kernel_add_accessor_args(add_probe_kernel(program, "reader.c", TTGRID_READER, &p), input);
    struct ttgrid_kernel *compute = add_probe_kernel(program, "compute.c", TTGRID_COMPUTE, &p);
    ttgrid_set_bool(ttgrid_kernel_config(compute), "fp32_dest_acc_en", p.dst32);
    test_assert_clean(test_run(device, program, NULL));

    const float *got = test_read(output);
    for (uint32_t i = 0; i < results * TILE; i++)
        if (got[i] != want[i])
            cr_assert_fail("pool %u, dim %u, input %u, %u calls: element %u of result %u is %g, not %g", p.pool, p.dim,
                           p.input, p.calls, i % TILE, i / TILE, got[i], want[i]);
}

Test(reduce_helper, is_exact_in_every_pool_dim_and_input_mode_with_and_without_accumulation)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct test_rng rng = {1};
    for (uint32_t pool = SUM; pool <= MAX; pool++)
        for (uint32_t dim = ROW; dim <= SCALAR; dim++)
            for (uint32_t input = STREAMING; input <= PERSISTENT; input++)
                for (uint32_t calls = 1; calls <= 3; calls++)
                    check_probe(device, &rng, draw_probe(&rng, pool, dim, input, calls));
}

/* The worker's functions that a kernel calls, if it passes this accumulation to the helper. */
static const char *imports(const char *language, const char *accumulation)
{
    const char *source = test_write_file(
        "kernel.txt", test_format("#include \"ttgrid/reduce.h\"\n"
                                  "void run(const struct ttl_reduction *any, const struct ttl_accumulation *some)\n"
                                  "{ ttl_reduce(any, %s); }\n",
                                  accumulation));
    const struct test_process *compiler = RUN("cc", "-x", language, "-O1", "-DCOMPILE_FOR_TRISC=1", "-c", source, "-o",
                                              test_path("kernel.o"), "-I", test_source_path("api"));
    cr_assert_eq(compiler->status, 0, "%s", compiler->err);
    return RUN("nm", "--undefined-only", test_path("kernel.o"))->out;
}

Test(reduce_helper, compiles_to_no_reload_code_without_accumulation)
{
    static const char *const languages[] = {"c", "c++"};
    for (size_t i = 0; i < 2; i++) {
        const char *plain = imports(languages[i], "0");
        cr_assert_not_null(strstr(plain, "ttk_math_reduce"), "%s", plain);
        cr_assert_null(strstr(plain, "ttk_math_copy"), "%s", plain);
        cr_assert_not_null(strstr(imports(languages[i], "some"), "ttk_math_copy"));
    }
}

static const char filler[] = "#include \"ttgrid/dataflow.h\"\n"
                             "#include \"ttgrid/fill.h\"\n"
                             "void kernel_main(void)\n"
                             "{\n"
                             "    ttl_push_constant(0, -1.5F);\n"
                             "    ttl_push_mask(0, 19, 5);\n"
                             "    for (int padding = 0; padding < 2; padding++) {\n"
                             "        cb_reserve_back(0, 1);\n"
                             "        ttl_fill_corner(0, get_write_ptr(0), 32, 32, 3);\n"
                             "        ttl_fill_padding(0, get_write_ptr(0), 7, 21, padding);\n"
                             "        cb_push_back(0, 1);\n"
                             "    }\n"
                             "}\n";

static const char copier[] = "#include \"ttgrid/compute.h\"\n"
                             "void kernel_main(void)\n"
                             "{\n"
                             "    unary_op_init_common(0, 3);\n"
                             "    for (int i = 0; i < 4; i++) {\n"
                             "        cb_wait_front(0, 1), cb_reserve_back(3, 1);\n"
                             "        acquire_dst(), copy_tile(0, 0, 0), pack_tile(0, 3), release_dst();\n"
                             "        cb_pop_front(0, 1), cb_push_back(3, 1);\n"
                             "    }\n"
                             "}\n";

Test(tile_fillers, write_constants_masks_and_padding_in_every_float_format)
{
    static const enum ttgrid_dtype dtypes[] = {TTGRID_FLOAT32, TTGRID_BFLOAT16, TTGRID_BFLOAT8_B, TTGRID_BFLOAT4_B};
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (size_t d = 0; d < 4; d++) {
        struct ttgrid_program *program = test_program();
        add_cb(program, 0, dtypes[d], 1);
        test_kernel(program, "filler.c", TTGRID_READER, &core, 1, filler);
        test_kernel(program, "copier.c", TTGRID_COMPUTE, &core, 1, copier);
        struct ttgrid_tensor *output = add_output(device, program, TTGRID_BFLOAT16, 4);
        test_assert_clean(test_run(device, program, NULL));

        const float *got = test_read(output);
        for (uint32_t i = 0; i < TILE; i++) {
            const uint32_t row = i / SIDE, column = i % SIDE;
            const bool kept = row < 7 && column < 21;
            const float want[] = {-1.5F, row < 19 && column < 5 ? 1 : 0, kept ? 3 : 0, kept ? 3 : -INFINITY};
            for (uint32_t tile = 0; tile < 4; tile++)
                if (got[tile * TILE + i] != want[tile])
                    cr_assert_fail("%s: (%u, %u) of tile %u is %g, not %g", ttgrid_dtype_name(dtypes[d]), row, column,
                                   tile, got[tile * TILE + i], want[tile]);
        }
    }
}
