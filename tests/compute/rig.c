#include "tests/compute/rig.h"

#include <math.h>
#include <string.h>

static struct ttgrid_range cores;

/* Whole numbers keep every sum and product in the tests exact. */
static float *whole_numbers(uint64_t seed, uint32_t tiles)
{
    struct test_rng rng = {seed};
    float *values = test_alloc((size_t)tiles * TTG_TILE_VALUES * sizeof *values);
    for (uint32_t i = 0; i < tiles * TTG_TILE_VALUES; i++)
        values[i] = (float)test_between(&rng, 0, 8) - 4;
    return values;
}

static void add_buffer(struct ttgrid_program *program, uint32_t cb, enum ttgrid_dtype dtype, uint32_t page_bytes,
                       uint32_t pages)
{
    ASSERT_OK(ttgrid_program_add_cb(program, &cores, 1, page_bytes * pages, NULL));
    ASSERT_OK(ttgrid_program_add_cb_format(program, cb, dtype, page_bytes));
}

static void add_buffers(struct ttgrid_program *program, const struct rig *rig, enum ttgrid_dtype dtype)
{
    const uint32_t tile_bytes = dtype == TTGRID_BFLOAT16 ? 2048 : 4096;
    add_buffer(program, CB_A, dtype, tile_bytes, INPUT_PAGES);
    add_buffer(program, CB_B, dtype, tile_bytes, INPUT_PAGES);
    add_buffer(program, CB_OUT, dtype, tile_bytes, rig->out_pages ? rig->out_pages : 8);
    add_buffer(program, CB_ONE_PAGE, dtype, tile_bytes, 1);
    add_buffer(program, CB_THREE_PAGES, dtype, tile_bytes, 3);
    add_buffer(program, CB_FLOAT32, TTGRID_FLOAT32, 4096, 1);
    ASSERT_OK(ttgrid_program_add_cb_format(program, CB_FLOAT32_AS_BFLOAT16, TTGRID_BFLOAT16, 2048));
    add_buffer(program, CB_BFP8, TTGRID_BFLOAT8_B, 1088, 1);
    add_buffer(program, CB_INT32, TTGRID_INT32, 4096, 1);
    add_buffer(program, CB_UINT16, TTGRID_UINT16, 2048, 1);
    add_buffer(program, CB_SHORT_PAGES, TTGRID_BFLOAT16, 1024, 4);
    add_buffer(program, CB_HALF_ROW, TTGRID_BFLOAT16, 32, 1);
}

static struct ttgrid_kernel *add_kernel(struct ttgrid_program *program, const char *name, enum ttgrid_kernel_type type)
{
    const char *path = test_source_path(test_format("tests/compute/kernels/%s", name));
    struct ttgrid_kernel *kernel = ttgrid_program_add_kernel(program, path, type, &cores, 1);
    cr_assert_not_null(kernel, "%s", ttgrid_error());
    return kernel;
}

static void configure(struct ttgrid_kernel *compute, const struct rig *rig)
{
    struct ttgrid_settings *config = ttgrid_kernel_config(compute);
    ASSERT_OK(ttgrid_set(config, "fp32_dest_acc_en", rig->fp32_dst ? "true" : "false"));
    ASSERT_OK(ttgrid_set(config, "dst_full_sync_en", rig->full_sync ? "true" : "false"));
    ASSERT_OK(ttgrid_set(config, "math_approx_mode", rig->approximate ? "true" : "false"));
    if (rig->unpack_to_dest)
        ASSERT_OK(ttgrid_set(config, "unpack_to_dest_mode", "0,1"));
}

static struct ttgrid_tensor *tile_tensor(struct ttgrid_device *device, enum ttgrid_dtype dtype, uint32_t count,
                                         const float *values)
{
    return test_tensor(device, test_spec(DIMS(count ? count * 32 : 32, 32), dtype), count ? values : NULL);
}

struct outcome rig_run(struct rig rig)
{
    static struct ttgrid_device *device;
    if (!device)
        device = test_device(rig.arch, rig.scenarios ? test_format("%ux1", RIG_CORES) : "1x1");
    const uint32_t core_count = rig.scenarios ? rig.scenario_count : 1;
    cores.x1 = core_count - 1;
    const enum ttgrid_dtype dtype = rig.int32 ? TTGRID_INT32 : rig.float32 ? TTGRID_FLOAT32 : TTGRID_BFLOAT16;
    struct outcome run = {.a = rig.a ? rig.a : whole_numbers(1, rig.a_tiles + 1),
                          .b = rig.b ? rig.b : whole_numbers(2, rig.b_tiles + 1)};
    struct ttgrid_tensor *a = tile_tensor(device, dtype, rig.a_tiles, run.a);
    struct ttgrid_tensor *b = tile_tensor(device, dtype, rig.b_tiles, run.b);
    struct ttgrid_tensor *out = tile_tensor(device, dtype, core_count * rig.out_tiles, NULL);

    struct ttgrid_program *program = test_program();
    add_buffers(program, &rig, dtype);
    struct ttgrid_kernel *reader = add_kernel(program, "reader.c", TTGRID_READER);
    struct ttgrid_kernel *writer = add_kernel(program, "writer.c", TTGRID_WRITER);
    struct ttgrid_kernel *compute = add_kernel(program, rig.kernel, TTGRID_COMPUTE);
    ASSERT_OK(ttgrid_kernel_add_accessor_args(reader, a));
    ASSERT_OK(ttgrid_kernel_add_accessor_args(writer, out));
    configure(compute, &rig);
    ASSERT_OK(ttgrid_kernel_add_runtime_args(
        reader, cores, ARGS(ttgrid_tensor_address(a), rig.a_tiles, ttgrid_tensor_address(b), rig.b_tiles)));
    for (uint32_t x = 0; x < core_count; x++) {
        const struct ttgrid_range core = {x, 0, x, 0};
        ASSERT_OK(ttgrid_kernel_add_runtime_args(writer, core,
                                                 ARGS(ttgrid_tensor_address(out), rig.out_tiles, x * rig.out_tiles)));
        ASSERT_OK(ttgrid_kernel_add_runtime_args(compute, core, ARGS(rig.scenarios ? rig.scenarios[x] : rig.scenario)));
    }

    struct ttgrid_settings *options = OPTIONS("math", rig.fast_math ? "fast" : "exact", rig.option, "true");
    ASSERT_OK(ttgrid_set(options, "unrounded", rig.unrounded));
    ASSERT_OK(ttgrid_set(options, "check", rig.unchecked ? "false" : "true"));
    run.result = test_run(device, program, options);
    if (ttgrid_result_status(run.result) == TTGRID_OK)
        run.out = test_read(out);
    return run;
}

struct outcome rig_run_clean(struct rig rig)
{
    const struct outcome run = rig_run(rig);
    test_assert_clean(run.result);
    return run;
}

static uint32_t marked_line(const char *kernel, const char *scenario)
{
    const char *source = test_read_file(test_source_path(test_format("tests/compute/kernels/%s", kernel)), NULL);
    const char *mark = strstr(source, test_format("/* %s */", scenario));
    cr_assert_not_null(mark, "no line is marked for %s", scenario);
    uint32_t line = 1;
    for (; source < mark; source++)
        line += *source == '\n';
    return line;
}

void rig_expect_finding(struct rig rig, const char *scenario, enum ttgrid_level level, const char *code,
                        const char *words)
{
    rig.a_tiles = rig.a_tiles ? rig.a_tiles : 3;
    rig.b_tiles = 3;
    struct ttgrid_result *result = rig_run(rig).result;
    const char *report = ttgrid_result_render(result, TTGRID_AS_TEXT);
    const struct ttgrid_finding *finding;
    for (size_t i = 0; (finding = ttgrid_result_finding_at(result, i)) && ttgrid_finding_level(finding) != level; i++)
        continue;
    cr_assert_not_null(finding, "%s was missed:\n%s", scenario, report);
    uint32_t line = 0;
    ttgrid_finding_site_at(finding, 0, NULL, &line, NULL);
    cr_expect(strcmp(ttgrid_finding_code(finding), code) == 0 && line == marked_line(rig.kernel, scenario) &&
                  strstr(ttgrid_finding_message(finding), words),
              "%s:\n%s", scenario, report);
}

float raw_at(const float *tiles, uint32_t index)
{
    const uint32_t face = index / TTG_FACE_VALUES % 4;
    return at(tiles, index / TTG_TILE_VALUES, face / 2 * 16 + index / 16 % 16, face % 2 * 16 + index % 16);
}

void expect_value(double got, double want, double tolerance, int line, uint32_t row, uint32_t column)
{
    if (got != want && !(fabs(got - want) <= tolerance * fmax(fabs(want), 1)))
        cr_assert_fail("line %d: (%u, %u) is %.9g, not %.9g", line, row, column, got, want);
}

float *filled(uint32_t tiles, float value)
{
    float *values = test_alloc((size_t)tiles * TTG_TILE_VALUES * sizeof *values);
    for (uint32_t i = 0; i < tiles * TTG_TILE_VALUES; i++)
        values[i] = value;
    return values;
}

double product(const struct outcome *run, uint32_t a_tile, uint32_t b_tile, bool transpose, uint32_t row,
               uint32_t column)
{
    double sum = 0;
    for (uint32_t k = 0; k < 32; k++)
        sum += at(run->a, a_tile, row, k) * at(run->b, b_tile, transpose ? column : k, transpose ? k : column);
    return sum;
}

double row_sum(const float *tiles, uint32_t count, uint32_t row)
{
    double sum = 0;
    for (uint32_t i = 0; i < count * 32; i++)
        sum += at(tiles, i / 32, row, i % 32);
    return sum;
}

double column_sum(const float *tiles, uint32_t first_row, uint32_t rows, uint32_t column)
{
    double sum = 0;
    for (uint32_t row = first_row; row < first_row + rows; row++)
        sum += at(tiles, 0, row, column);
    return sum;
}

double column_squares(const float *tiles, uint32_t first_row, uint32_t rows, uint32_t column, double mean)
{
    double sum = 0;
    for (uint32_t row = first_row; row < first_row + rows; row++)
        sum += pow(at(tiles, 0, row, column) - mean, 2);
    return sum;
}

void expect_rows(const struct outcome *run, uint32_t page, uint32_t first_tile, uint32_t count)
{
    for (uint32_t row = 0; row < 32; row++)
        for (uint32_t column = 0; column < 32 * count; column++)
            expect_value(raw_at(run->out, page * TTG_TILE_VALUES + row * 32 * count + column),
                         at(run->a, first_tile + column / 32, row, column % 32), 0, __LINE__, row, column);
}
