/* uninit-read and padding-leak. Each fault stands beside its legal look-alikes. */
#include <string.h>

#include "tests/definedness/trial.h"

struct trial {
    enum fill a, b;
    enum work work;
    uint32_t rows, columns; /* of the output */
    const char *tag, *text; /* NULL if it is legal */
};

static struct ttgrid_tensor *input(struct ttgrid_device *device, uint32_t rows, uint32_t columns,
                                   enum ttgrid_dtype dtype, bool junk)
{
    struct ttgrid_spec *spec = named_spec("x", rows, columns, dtype);
    if (junk)
        ASSERT_OK(ttgrid_spec_set_pad(spec, 3));
    struct ttgrid_tensor *x = test_tensor(device, spec, NULL);
    fill_tensor(x);
    return x;
}

static struct ttgrid_tensor *blank(struct ttgrid_device *device, const char *name, uint32_t rows, uint32_t columns)
{
    return test_tensor(device, named_spec(name, rows, columns, TTGRID_BFLOAT16), NULL);
}

static void run_trials(struct ttgrid_device *device, const struct ttgrid_tensor *x, const char *code,
                       const struct trial *trials, size_t count, const struct ttgrid_settings *options)
{
    const enum ttgrid_dtype dtype = ttgrid_spec_dtype(ttgrid_tensor_spec(x));
    for (const struct trial *trial = trials; trial < trials + count; trial++) {
        struct ttgrid_tensor *out;
        ASSERT_OK(ttgrid_tensor_new(device, named_spec("out", trial->rows, trial->columns, dtype), &out));
        struct ttgrid_result *result = test_run(device, tile_program(x, trial->a, trial->b, trial->work, out), options);
        if (trial->tag)
            assert_first(result, code, trial->tag, trial->text);
        cr_assert_eq(ttgrid_result_status(result), trial->tag ? TTGRID_FAULT : TTGRID_OK, "trial %td: %s",
                     trial - trials, ttgrid_result_render(result, TTGRID_AS_TEXT));
        if (!trial->tag)
            test_assert_clean(result);
        ttgrid_tensor_free(out);
    }
}

#define RUN_TRIALS(device, x, code, trials, options)                                                                   \
    run_trials(device, x, code, trials, sizeof(trials) / sizeof(struct trial), options)

Test(uninit_read, follows_every_way_of_filling_and_computing)
{
    static const struct trial trials[] = {
        {HALF_OF_X, ONES, ADD, 32, 32, "add",
         "out[16, 0] depends on a part of page 0 of CB 0 that nothing wrote, in bytes 1024 to 2047"},
        {HALF_OF_X, ONES, ADD, 16, 32, NULL, NULL},
        {HALF_OF_X_THEN_MEMSET, ONES, ADD, 32, 32, NULL, NULL},
        {HALF_OF_X_THEN_STORES, ONES, ADD, 32, 32, NULL, NULL},
        {HALF_OF_X_THEN_SEMAPHORES, ONES, ADD, 32, 32, NULL, NULL},
        {HALF_OF_X_THEN_INLINE_WRITES, ONES, ADD, 32, 32, NULL, NULL},
        {HALF_OF_X_BY_MEMCPY, ONES, ADD, 32, 32, "add", "a part of CB 2 that"},
        {HALF_OF_X_BY_MEMCPY, ONES, ADD, 16, 32, NULL, NULL},
        {HALF_OF_X_BY_NOC, ONES, ADD, 32, 32, "add", "a part of CB 2 that"},
        {HALF_OF_X, NOTHING, NO_COMPUTE, 32, 32, "write", "page 0 of CB 0"},
        {HALF_OF_X, NOTHING, NO_COMPUTE, 16, 32, NULL, NULL},
        {HALF_OF_X, NOTHING, COPY, 17, 32, "copy", "32 elements of out"},
        {X, NOTHING, COPY, 32, 32, NULL, NULL},
        {HALF_OF_X, NOTHING, TRANSPOSE, 16, 32, "transpose", "out[0, 16]"},
        {HALF_OF_X, NOTHING, TRANSPOSE, 32, 16, NULL, NULL},
        {NOTHING, ONES, MULTIPLY, 32, 32, "multiply", "1024 elements"},
        {NOTHING, ZEROS, MULTIPLY, 32, 32, NULL, NULL},
        {X, ONES_IN_FIRST_ROW, ADD_COLUMN, 32, 32, "broadcast", "out[1, 0]"},
        {X, ONES_IN_FIRST_ROW, ADD_ROW, 32, 32, NULL, NULL},
        {X, ONES_IN_FIRST_COLUMN, ADD_COLUMN, 32, 32, NULL, NULL},
        {HALF_OF_X, ONES, ADD_TO_DST, 32, 32, "reuse", "out[16, 0]"},
        {X, HALF_OF_X, MATMUL, 32, 32, "matmul", "out[0, 0] depends on a part of page 0 of CB 1"},
        {HALF_OF_X, X, MATMUL, 16, 32, NULL, NULL},
        {ZEROS, NOTHING, MATMUL, 32, 32, NULL, NULL},
        {X, ONES_IN_FIRST_ROW, SUM_ROWS, 32, 1, "reduce", "out[16, 0] depends on a part of page 0 of CB 1"},
        {X, SCALER, SUM_ROWS, 32, 32, NULL, NULL},
        {HALF_OF_X, NOTHING, SQUARE, 32, 32, "square", "entered the arithmetic"},
        {NOTHING, NOTHING, FILL, 32, 32, NULL, NULL},
        {NOTHING, ONES, WHERE, 32, 32, "where", "CB 0"},
        {NOTHING, ZEROS, WHERE, 32, 32, NULL, NULL},
        {X, NOTHING, MASK, 32, 32, "mask", "CB 1"},
        {HALF_OF_X, X, ACCUMULATE, 32, 32, "accumulate", "out[16, 0]"},
        {X, X, ACCUMULATE, 32, 32, NULL, NULL},
        {HALF_OF_X, NOTHING, TILIZE, 32, 32, "tilize", "out[16, 0]"},
        {HALF_OF_X, NOTHING, TILIZE, 16, 32, NULL, NULL},
    };
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_tensor *x = input(device, 32, 32, TTGRID_BFLOAT16, false);
    RUN_TRIALS(device, x, "uninit-read", trials, NULL);

    static const struct trial held_back[] = {
        {HALF_OF_X_BY_NOC, ONES, ADD, 32, 32, "add", "out[16, 0]"},
        {X_BY_NOC, ONES, ADD, 32, 32, NULL, NULL},
    };
    RUN_TRIALS(device, x, "uninit-read", held_back, OPTIONS("shuffle", "1"));

    struct ttgrid_program *program = tile_program(x, HALF_OF_X, ONES, ADD, blank(device, "out", 32, 32));
    const struct ttgrid_finding *finding = assert_first(test_run(device, program, NULL), "uninit-read", "add", "");
    assert_site(finding, 1, "write");
    assert_site(finding, 2, "push");
    test_assert_clean(test_run(device, program, OPTIONS("check", "false")));
    test_assert_clean(test_run(device, program, OPTIONS("skip_math", "true")));
}

Test(padding_leak, is_told_from_padding_that_is_masked_or_dropped)
{
    static const struct trial ragged_columns[] = {
        {X, SCALER, SUM_ROWS, 32, 1, "reduce", "out[0, 0] depends on the padding of x (columns 20 to 31)"},
        {X, RAGGED_SCALER, SUM_ROWS, 32, 1, NULL, NULL},
        {X_WITH_PADDING_CLEARED, SCALER, SUM_ROWS, 32, 1, NULL, NULL},
        {X, SCALER, SUM_COLUMNS, 1, RAGGED, NULL, NULL},
        {X, SCALER, SUM_ALL, 1, 1, "reduce", "1 element of out is"},
        {X, SCALER, MAX_ROWS, 32, 1, "reduce", "32 elements"},
        {X, RAGGED_SCALER, MAX_ROWS, 32, 1, NULL, NULL},
        {X, ONES, ADD_THEN_MAX_ROWS, 32, 1, "add", "out[0, 0]"},
        {X, MINUS_INFINITY_IN_PADDING, ADD_THEN_MAX_ROWS, 32, 1, NULL, NULL},
        {X, ONES, MATMUL, 32, 32, "matmul", "1024 elements"},
        {X, ONES_IN_RAGGED_ROWS, MATMUL, 32, 32, NULL, NULL},
        {X, X, ADD, 32, RAGGED, NULL, NULL},
        {X, ONES, MULTIPLY, 32, 32, "multiply", "out[0, 20]"},
        {X, ONES_IN_RAGGED_COLUMNS, MULTIPLY, 32, 32, NULL, NULL},
        {X, ONES, SFPU_MULTIPLY, 32, 32, "sfpu-multiply", "out[0, 20]"},
        {X, ONES_IN_RAGGED_COLUMNS, SFPU_MULTIPLY, 32, 32, NULL, NULL},
        {X, ONES_IN_RAGGED_ROWS, MASK, 32, 32, "mask", "240 elements"},
        {X, ONES_IN_RAGGED_COLUMNS, MASK, 32, 32, NULL, NULL},
        {X, ONES_IN_RAGGED_COLUMNS, WHERE, 32, 32, NULL, NULL},
        {X, NOTHING, TRANSPOSE, RAGGED, 32, NULL, NULL},
        {X, NOTHING, TRANSPOSE, 32, RAGGED, "transpose", "out[20, 0]"},
        /* The output is tiled, so the first row of its first face holds half of a row of x, and the second the rest. */
        {X, NOTHING, UNTILIZE, 2, 5, "untilize", "out[1, 4]"},
        {X, NOTHING, UNTILIZE, 32, 4, NULL, NULL},
        {X, NOTHING, PACK_UNTILIZE, 2, 5, "pack-untilize", "out[1, 4]"},
        {X, NOTHING, PACK_UNTILIZE, 32, 4, NULL, NULL},
    };
    static const struct trial ragged_rows[] = {
        {X, SCALER, SUM_COLUMNS, 1, 32, "reduce", "the padding of x (rows 20 to 31)"},
        {X, SCALER, SUM_ROWS, RAGGED, 1, NULL, NULL},
        {X, NOTHING, WELFORD, 1, 32, "welford", "32 elements"},
        {X, NOTHING, WELFORD_RAGGED, 1, 32, NULL, NULL},
    };
    static const struct trial any_format[] = {
        {X, X, MATMUL, RAGGED, RAGGED, "matmul", "(columns 20 to 31 and rows 20 to 31)"},
        {X, X, ADD, RAGGED, RAGGED + 2, "add", "out[0, 20]"},
        {X, X, ADD, RAGGED, RAGGED - 1, NULL, NULL},
        {X, X, ADD, RAGGED, RAGGED, NULL, NULL},
    };
    static const struct trial zero_padding[] = {{X, SCALER, SUM_ROWS, 32, 1, NULL, NULL}};
    struct ttgrid_device *device = test_device(NULL, "1x1");
    RUN_TRIALS(device, input(device, 32, RAGGED, TTGRID_BFLOAT16, true), "padding-leak", ragged_columns, NULL);
    RUN_TRIALS(device, input(device, RAGGED, 32, TTGRID_BFLOAT16, true), "padding-leak", ragged_rows, NULL);
    RUN_TRIALS(device, input(device, 32, RAGGED, TTGRID_BFLOAT16, false), "padding-leak", zero_padding, NULL);
    const enum ttgrid_dtype formats[] = {TTGRID_FLOAT32, TTGRID_BFLOAT8_B, TTGRID_BFLOAT4_B};
    for (size_t i = 0; i < 3; i++)
        RUN_TRIALS(device, input(device, RAGGED, RAGGED, formats[i], true), "padding-leak", any_format, NULL);
}

static struct ttgrid_result *step(struct ttgrid_device *device, const struct ttgrid_tensor *x, enum fill b,
                                  enum work work, const struct ttgrid_tensor *out)
{
    return test_run(device, tile_program(x, X, b, work, out), NULL);
}

Test(marks, last_from_one_program_to_the_next_and_no_longer_than_they_are_true)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_tensor *x = input(device, 32, RAGGED, TTGRID_BFLOAT16, true), *y = blank(device, "y", 32, RAGGED);
    struct ttgrid_tensor *sums = blank(device, "sums", 32, 1);
    test_assert_clean(step(device, x, ONES, ADD, y));
    assert_first(step(device, y, SCALER, SUM_ROWS, sums), "padding-leak", "reduce", "the padding of y");
    /* A program that is not checked leaves other tensors' marks alone, and its own output has none. */
    test_assert_clean(test_run(device, tile_program(x, ONES, ONES, ADD, y), OPTIONS("check", "false")));
    test_assert_clean(step(device, y, SCALER, SUM_ROWS, sums));
    assert_first(step(device, x, SCALER, SUM_ROWS, sums), "padding-leak", "reduce", "the padding of x");
    test_assert_clean(step(device, x, ONES, ADD, y));
    fill_tensor(y);
    test_assert_clean(step(device, y, SCALER, SUM_ROWS, sums));

    /* Copying a tensor that nothing wrote is legal, and the copy is no better. */
    struct ttgrid_tensor *fresh = blank(device, "fresh", 32, 32), *copy = blank(device, "copy", 32, 32);
    assert_first(step(device, fresh, ONES, ADD, y), "uninit-read", "add", "a part of tensor fresh that nothing wrote");
    test_assert_clean(step(device, fresh, NOTHING, COPY, copy));
    assert_first(step(device, copy, ONES, ADD, y), "uninit-read", "add", "tensor copy");
    /* What has been reported once is not reported again. */
    test_assert_clean(step(device, y, ONES, ADD, blank(device, "z", 32, RAGGED)));
}

Test(marks, reach_tensors_that_the_packer_writes_in_place)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_tensor *x = input(device, 32, RAGGED, TTGRID_BFLOAT16, true), *out;
    struct ttgrid_spec *spec = named_spec("out", 32, 1, TTGRID_BFLOAT16);
    ASSERT_OK(ttgrid_spec_set_memory(spec, TTGRID_HEIGHT_SHARDED));
    ASSERT_OK(ttgrid_spec_set_shard(spec, CORES(0, 0, 0, 0), 32, 32, TTGRID_SHARD_ROW_MAJOR));
    ASSERT_OK(ttgrid_tensor_new(device, spec, &out));
    assert_site(assert_first(step(device, x, SCALER, SUM_ROWS, out), "padding-leak", "reduce", "out[0, 0]"), 1, "pack");
    test_assert_clean(step(device, x, RAGGED_SCALER, SUM_ROWS, out));

    /* The next tensor at that address does not inherit the marks in this one's padding. */
    test_assert_clean(step(device, x, ONES, ADD, out));
    const uint32_t address = ttgrid_tensor_address(out);
    ttgrid_tensor_free(out);
    spec = named_spec("next", 32, 32, TTGRID_BFLOAT16);
    ASSERT_OK(ttgrid_spec_set_memory(spec, TTGRID_L1));
    struct ttgrid_tensor *next = test_tensor(device, spec, NULL);
    fill_tensor(next);
    cr_assert_eq(ttgrid_tensor_address(next), address);
    test_assert_clean(step(device, next, ONES, ADD, blank(device, "sum", 32, 32)));
}

Test(marks, do_not_outlive_a_wider_view_a_failed_program_or_a_client)
{
    const struct test_daemon *daemon = test_daemon_start(NULL, "1x1");
    struct ttgrid_device *device;
    ASSERT_OK(ttgrid_device_open(OPTIONS("socket", daemon->socket), &device));
    struct ttgrid_tensor *x = input(device, 32, RAGGED, TTGRID_BFLOAT16, true), *wide;
    ASSERT_OK(ttgrid_tensor_view(x, DIMS(32, 32), &wide));
    fill_tensor(wide);
    test_assert_clean(step(device, wide, ONES, ADD, blank(device, "out", 32, 32)));
    ttgrid_tensor_free(wide);

    struct ttgrid_spec *spec = named_spec("in_l1", 32, 32, TTGRID_BFLOAT16);
    ASSERT_OK(ttgrid_spec_set_memory(spec, TTGRID_L1));
    struct ttgrid_tensor *in_l1 = test_tensor(device, spec, NULL), *out = blank(device, "out", 32, 32);
    struct ttgrid_program *hangs = test_program();
    test_kernel(hangs, "hang.c", TTGRID_READER, CORES(0, 0, 0, 0),
                "#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void) { noc_semaphore_wait(get_semaphore(0), 1); }");
    assert_first(step(device, in_l1, ONES, ADD, out), "uninit-read", "add", "tensor in_l1");
    cr_assert_eq(ttgrid_result_status(test_run(device, hangs, NULL)), TTGRID_FAULT);
    test_assert_clean(step(device, in_l1, ONES, ADD, out));

    /* The client leaves a marked tensor behind, and the next one gets its memory. */
    const uint32_t address = ttgrid_tensor_address(test_tensor(device, spec, NULL));
    test_assert_clean(step(device, x, ONES, ADD, out));
    ttgrid_device_close(device);
    device = test_connect(daemon);
    ASSERT_OK(ttgrid_spec_set_address(spec, address));
    fill_tensor(in_l1 = test_tensor(device, spec, NULL));
    test_assert_clean(step(device, in_l1, ONES, ADD, blank(device, "out", 32, 32)));
}

Test(junk, is_the_same_on_every_run_and_not_zero)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_tensor *x = input(device, 32, 32, TTGRID_BFLOAT16, false), *out = blank(device, "out", 32, 32);
    const float *seen[2];
    for (int run = 0; run < 2; run++) {
        test_assert_clean(
            test_run(device, tile_program(x, NOTHING, NOTHING, NO_COMPUTE, out), OPTIONS("suppress", "uninit-read")));
        seen[run] = test_read(out);
        test_assert_clean(step(device, x, NOTHING, NO_COMPUTE, out));
    }
    for (uint32_t i = 0; i < 32 * 32; i++)
        cr_assert(seen[0][i] != 0 && seen[0][i] == seen[1][i]);
}
