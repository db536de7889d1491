/* convert_to_chw moves every value to its place, and names each precondition that an input breaks. */
#include <math.h>
#include <string.h>

#include "tests/support/support.h"

static struct ttgrid_spec *image(uint32_t pixels, uint32_t channels, enum ttgrid_dtype dtype,
                                 const struct ttgrid_range *cores, size_t range_count, uint32_t shard_height,
                                 enum ttgrid_orientation orientation)
{
    struct ttgrid_spec *spec = test_spec(DIMS(1, 1, pixels, channels), dtype);
    ttgrid_spec_set_memory(spec, TTGRID_HEIGHT_SHARDED);
    ASSERT_OK(ttgrid_spec_set_shard(spec, cores, range_count, shard_height, 32, orientation));
    return spec;
}

static enum ttgrid_status convert(struct ttgrid_device *device, const struct ttgrid_tensor *input,
                                  const struct ttgrid_spec *wanted, const struct ttgrid_settings *options,
                                  struct ttgrid_tensor **output)
{
    struct ttgrid_call *call = ttgrid_call_new("convert_to_chw");
    ttgrid_call_set_input(call, "a", input);
    if (wanted)
        ttgrid_call_set_output(call, wanted);
    struct ttgrid_result *result = test_result();
    enum ttgrid_status status = ttgrid_call_run(device, call, options, result, output);
    if (status != TTGRID_INVALID)
        test_assert_clean(result);
    ttgrid_call_free(call);
    return status;
}

static void check(struct ttgrid_device *device, const struct ttgrid_spec *spec, enum ttgrid_dtype out_dtype,
                  uint32_t seed)
{
    uint32_t pixels = ttgrid_spec_shape(spec)[2], channels = ttgrid_spec_shape(spec)[3];
    size_t count = ttgrid_spec_volume(spec);
    struct test_rng rng = {seed};
    float *values = test_values(&rng, count, -4, 4);
    for (size_t i = 0; out_dtype == TTGRID_FLOAT32 && i < count; i++)
        values[i] /= 3; /* fills all 23 bits */
    struct ttgrid_tensor *input, *output;
    ASSERT_OK(ttgrid_tensor_new(device, spec, &input));
    struct test_held neighbour = test_neighbour(device, spec);
    ASSERT_OK(ttgrid_tensor_write(input, values, count));
    const float *before = test_read(input);

    struct ttgrid_settings *options = OPTIONS("verify", "true", "check", "true", "shuffle", test_format("%u", seed));
    ASSERT_OK(convert(device, input, test_spec(DIMS(1, 1, channels, pixels), out_dtype), options, &output));
    const struct ttgrid_spec *got_spec = ttgrid_tensor_spec(output);
    cr_assert_eq(ttgrid_spec_layout(got_spec), TTGRID_ROW_MAJOR);
    cr_assert_eq(ttgrid_spec_memory(got_spec), TTGRID_WIDTH_SHARDED);
    const float *got = test_read(output);
    for (size_t i = 0; i < count; i++)
        if (got[i] != before[i % pixels * channels + i / pixels])
            cr_assert_fail("seed %u: channel %zu of pixel %zu is %g", seed, i / pixels, i % pixels, got[i]);
    test_release_unchanged(neighbour, test_format("seed %u", seed));
    ttgrid_tensor_free(output);
    ttgrid_tensor_free(input);
}

Test(convert_to_chw, the_last_shard_may_be_short)
{
    struct ttgrid_device *device = test_device(NULL, "3x1");
    /* 9 tiles on 3 cores average 3 each, yet the rows of a shard are 4 tiles apart. */
    check(device, image(9 * 32, 5, TTGRID_BFLOAT16, CORES(0, 0, 2, 0), 4 * 32, TTGRID_SHARD_ROW_MAJOR), TTGRID_BFLOAT16,
          1);
}

Test(convert_to_chw, forty_tiles_a_core_wrap_the_buffer)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    check(device, image(80 * 32, 32, TTGRID_BFLOAT16, CORES(0, 0, 1, 0), 40 * 32, TTGRID_SHARD_ROW_MAJOR),
          TTGRID_BFLOAT16, 1);
}

static void campaign(const char *arch, uint32_t first_seed)
{
    static const enum ttgrid_dtype dtypes[] = {TTGRID_BFLOAT16, TTGRID_FLOAT32, TTGRID_BFLOAT8_B, TTGRID_BFLOAT4_B};
    struct ttgrid_device *device = test_device(arch, "3x3");
    const uint32_t first = (uint32_t)test_first_seed(first_seed), end = first + (uint32_t)test_rounds(12);
    for (uint32_t seed = first; seed < end; seed++) {
        struct test_rng rng = {seed};
        uint32_t rows = test_between(&rng, 1, 2), rest = test_between(&rng, 0, 2), per_core = test_between(&rng, 1, 27);
        const struct ttgrid_range cores[] = {{1, 0, 2, rows - 1}, {0, rows, rest - 1, rows}};
        uint32_t tiles = (2 * rows + rest - 1) * per_core + test_between(&rng, 1, per_core);
        uint32_t channels = test_between(&rng, 1, 32);
        struct ttgrid_spec *spec =
            image(32 * tiles, channels, dtypes[seed % 4], cores, rest ? 2 : 1, 32 * per_core, test_between(&rng, 0, 1));
        ttgrid_spec_set_pad(spec, seed % 4 < 2 ? NAN : 1);
        check(device, spec, dtypes[seed / 4 % 2], seed);
    }
}

Test(convert_to_chw, random_images_on_wormhole) { campaign("wormhole", 100); }
Test(convert_to_chw, random_images_on_blackhole) { campaign("blackhole", 200); }

Test(convert_to_chw, an_input_with_no_memory_is_spread_over_the_grid)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_spec *spec = test_spec(DIMS(1, 1, 5 * 32, 3), TTGRID_BFLOAT16);
    struct ttgrid_call *call = ttgrid_call_new("convert_to_chw");
    ASSERT_OK(ttgrid_call_place_inputs(call, device, &spec, 1));
    ttgrid_call_free(call);
    cr_assert_eq(ttgrid_spec_shard_height(spec), 64);
    check(device, spec, TTGRID_BFLOAT16, 1);
}

#define REFUSES(text, spec, wanted)                                                                                    \
    ASSERT_FAILS(convert(device, test_tensor(device, spec, NULL), wanted, NULL, NULL), TTGRID_INVALID, text)

Test(convert_to_chw, each_precondition_has_its_own_message)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    const enum ttgrid_dtype bf16 = TTGRID_BFLOAT16;
    REFUSES("rank 4", test_spec(DIMS(1, 64, 4), bf16), NULL);
    REFUSES("the batch size must be 1", test_spec(DIMS(2, 1, 64, 4), bf16), NULL);
    REFUSES("the second dimension must be 1", test_spec(DIMS(1, 2, 64, 4), bf16), NULL);
    REFUSES("at most 32 channels", test_spec(DIMS(1, 1, 64, 33), bf16), NULL);
    REFUSES("HW must be a multiple of 32", test_spec(DIMS(1, 1, 48, 4), bf16), NULL);
    REFUSES("must not be empty", test_spec(DIMS(1, 1, 0, 4), bf16), NULL);
    REFUSES("must be HEIGHT_SHARDED", test_spec(DIMS(1, 1, 64, 4), bf16), NULL);

    struct ttgrid_spec *rows = image(64, 32, bf16, CORES(0, 0, 1, 0), 32, TTGRID_SHARD_ROW_MAJOR);
    ttgrid_spec_set_layout(rows, TTGRID_ROW_MAJOR);
    REFUSES("the input must have TILE layout", rows, NULL);
    REFUSES("2 shards on 4 cores", image(64, 4, bf16, CORES(0, 0, 1, 1), 32, TTGRID_SHARD_ROW_MAJOR), NULL);
    REFUSES("bfloat16 or float32", image(64, 4, TTGRID_BFLOAT8_B, CORES(0, 0, 1, 0), 32, TTGRID_SHARD_ROW_MAJOR), NULL);
    REFUSES("floating-point", image(64, 4, TTGRID_INT32, CORES(0, 0, 1, 0), 32, TTGRID_SHARD_ROW_MAJOR), NULL);

    /* A tiled tensor with such shards cannot be made at all. */
    struct ttgrid_tensor *tensor;
    ASSERT_FAILS(ttgrid_tensor_new(device, image(96, 4, bf16, CORES(0, 0, 1, 0), 48, TTGRID_SHARD_ROW_MAJOR), &tensor),
                 TTGRID_INVALID, "48");

    struct ttgrid_spec *good = image(64, 4, bf16, CORES(0, 0, 1, 0), 32, TTGRID_SHARD_ROW_MAJOR), *wanted[3];
    for (size_t i = 0; i < 3; i++)
        wanted[i] = test_spec(DIMS(1, 1, 4, 64), bf16);
    ttgrid_spec_set_memory(wanted[0], TTGRID_DRAM);
    REFUSES("the output must be WIDTH_SHARDED", good, wanted[0]);
    ttgrid_spec_set_layout(wanted[1], TTGRID_TILE);
    REFUSES("the output must have ROW_MAJOR layout", good, wanted[1]);
    ttgrid_spec_set_shard(wanted[2], CORES(0, 0, 0, 1), 4, 32, TTGRID_SHARD_ROW_MAJOR);
    REFUSES("the output's shards must be [4, 32]", good, wanted[2]);
}
