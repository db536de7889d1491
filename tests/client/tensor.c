/* Tensors in every layout and placement. */
#include <math.h>
#include <string.h>

#include "tests/support/support.h"

enum { GRID_X = 4, GRID_Y = 3 };

static void draw_shard(struct test_rng *rng, struct ttgrid_spec *spec, uint32_t rows, uint32_t columns)
{
    uint32_t unit = ttgrid_spec_layout(spec) == TTGRID_TILE ? 32 : 1;
    struct ttgrid_range box = {test_between(rng, 0, 1), test_between(rng, 0, 1), test_between(rng, 1, GRID_X - 1),
                               test_between(rng, 1, GRID_Y - 1)};
    enum ttgrid_orientation orientation = test_between(rng, 0, 1);
    uint32_t x = box.x1 - box.x0 + 1, y = box.y1 - box.y0 + 1;
    uint32_t down = orientation == TTGRID_SHARD_ROW_MAJOR ? y : x, across = x * y / down;
    if (ttgrid_spec_memory(spec) != TTGRID_BLOCK_SHARDED) {
        down = ttgrid_spec_memory(spec) == TTGRID_HEIGHT_SHARDED ? x * y : 1;
        across = x * y / down;
    }
    ASSERT_OK(ttgrid_spec_set_shard(spec, &box, 1, test_div_up(rows, down) * unit, test_div_up(columns, across) * unit,
                                    orientation));
}

static struct ttgrid_spec *draw_spec(struct test_rng *rng)
{
    static const enum ttgrid_dtype dtypes[] = {TTGRID_BFLOAT8_B, TTGRID_BFLOAT4_B, TTGRID_FLOAT32, TTGRID_BFLOAT16,
                                               TTGRID_INT32,     TTGRID_UINT32,    TTGRID_UINT16,  TTGRID_UINT8};
    uint32_t rank = test_between(rng, 0, 5), shape[5], batch = 1;
    for (uint32_t i = 0; i < rank; i++) {
        shape[i] = test_between(rng, 1, i + 2 < rank ? 2 : 100);
        batch *= i + 2 < rank ? shape[i] : 1;
    }
    bool tiled = test_between(rng, 0, 1);
    struct ttgrid_spec *spec = test_spec(shape, rank, dtypes[test_between(rng, tiled ? 0 : 2, 7)]);
    ttgrid_spec_set_layout(spec, tiled ? TTGRID_TILE : TTGRID_ROW_MAJOR);
    ttgrid_spec_set_memory(spec, test_between(rng, TTGRID_DRAM, TTGRID_BLOCK_SHARDED));
    uint32_t unit = tiled ? 32 : 1, height = rank >= 2 ? shape[rank - 2] : 1, width = rank >= 1 ? shape[rank - 1] : 1;
    if (ttgrid_spec_memory(spec) >= TTGRID_HEIGHT_SHARDED)
        draw_shard(rng, spec, batch * test_div_up(height, unit), test_div_up(width, unit));
    return spec;
}

/* Several tensors live at once, so one that spills out of its memory spoils a neighbour. */
Test(tensor, values_come_back_from_every_layout)
{
    enum { LIVE = 3, ROUNDS = 300 };
    struct test_rng rng = {1};
    struct ttgrid_device *device = test_device(NULL, "4x3");
    uint64_t free_l1 = ttgrid_device_get(device, TTGRID_L1_FREE);
    struct ttgrid_tensor *tensors[LIVE] = {0};
    float *values[LIVE] = {0};
    for (size_t round = 0; round < ROUNDS + LIVE; round++) {
        size_t slot = round % LIVE;
        if (tensors[slot]) {
            size_t bytes = ttgrid_spec_volume(ttgrid_tensor_spec(tensors[slot])) * sizeof(float);
            cr_assert(values[slot] && memcmp(test_read(tensors[slot]), values[slot], bytes) == 0, "round %zu",
                      round - LIVE);
            ttgrid_tensor_free(tensors[slot]);
        }
        if (round >= ROUNDS)
            continue;
        struct ttgrid_spec *spec = draw_spec(&rng);
        size_t count = ttgrid_spec_volume(spec);
        values[slot] = test_alloc(count * sizeof(float));
        for (size_t i = 0; i < count; i++)
            values[slot][i] = (float)test_between(&rng, 0, 255);
        ASSERT_OK(ttgrid_tensor_new(device, spec, &tensors[slot]));
        ASSERT_OK(ttgrid_tensor_write(tensors[slot], values[slot], count));
        if (!ttgrid_dtype_is_integer(ttgrid_spec_dtype(spec)))
            ASSERT_OK(ttgrid_spec_round(spec, values[slot], count));
    }
    cr_assert_eq(ttgrid_device_get(device, TTGRID_L1_FREE), free_l1);
}

Test(tensor, pages_hold_faces_and_padding)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    float values[17 * 33], pages[2][1024];
    for (size_t i = 0; i < 17 * 33; i++)
        values[i] = (float)i + 1;
    struct ttgrid_spec *spec = test_spec(DIMS(17, 33), TTGRID_FLOAT32);
    ASSERT_OK(ttgrid_tensor_read_pages(test_tensor(device, spec, values), pages, sizeof pages));
    cr_assert(pages[0][16] == values[33] && pages[0][256] == values[16] && pages[0][512] == values[16 * 33]);
    cr_assert(pages[1][0] == values[32] && pages[1][1] == 0 && pages[0][528] == 0);

    ttgrid_spec_set_pad(spec, NAN);
    ASSERT_OK(ttgrid_tensor_read_pages(test_tensor(device, spec, values), pages, sizeof pages));
    cr_assert(pages[1][0] == values[32] && isnan(pages[1][1]) && isnan(pages[0][528]));
}

Test(tensor, a_large_pad_spares_the_values_of_a_block_format)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const float *values = test_values(&(struct test_rng){4}, 37 * 41, -1, 1);
    struct ttgrid_spec *spec = test_spec(DIMS(37, 41), TTGRID_BFLOAT8_B);
    const float *unpadded = test_read(test_tensor(device, spec, values));
    ttgrid_spec_set_pad(spec, NAN);
    cr_assert_arr_eq(test_read(test_tensor(device, spec, values)), unpadded, sizeof(float) * 37 * 41);
    ttgrid_spec_set_pad(spec, -1000);
    cr_assert_arr_eq(test_read(test_tensor(device, spec, values)), unpadded, sizeof(float) * 37 * 41);
}

Test(tensor, writing_changes_nothing_but_by_rounding_floats)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_spec *spec = test_spec(DIMS(200), TTGRID_BFLOAT16);
    struct ttgrid_tensor *tensor = test_tensor(device, spec, NULL);
    float values[200] = {257, -INFINITY, 0x1.fefffep127f};
    ASSERT_OK(ttgrid_tensor_write(tensor, values, 200));
    for (size_t i = 3; i < 200; i += 196) {
        values[i] = -0x1.ffp127f;
        ASSERT_FAILS(ttgrid_tensor_write(tensor, values, 200), TTGRID_INVALID, test_format("element %zu,", i));
        ASSERT_FAILS(ttgrid_spec_round(spec, values, 200), TTGRID_INVALID, "would become infinite");
        values[i] = 0;
    }
    ASSERT_FAILS(ttgrid_tensor_write_ints(tensor, (const int64_t[200]){0, 257}, 200), TTGRID_INVALID, "become 256");
    cr_assert(test_read(tensor)[0] == 256 && test_read(tensor)[2] == 0x1.fep127f);
    ASSERT_OK(ttgrid_tensor_write_ints(tensor, (const int64_t[200]){INT64_MIN, 258}, 200));
    cr_assert(test_read(tensor)[0] == -0x1p63f && test_read(tensor)[1] == 258);

    tensor = test_tensor(device, test_spec(DIMS(2), TTGRID_BFLOAT4_B), NULL);
    ASSERT_OK(ttgrid_tensor_write_ints(tensor, (const int64_t[]){1, -7}, 2));
    ASSERT_FAILS(ttgrid_tensor_write_ints(tensor, (const int64_t[]){1, 8}, 2), TTGRID_INVALID, "element 0");
    tensor = test_tensor(device, test_spec(DIMS(1), TTGRID_UINT8), NULL);
    ASSERT_FAILS(ttgrid_tensor_write(tensor, (const float[]){1.5f}, 1), TTGRID_INVALID, "round it");
}

Test(tensor, integers_are_exact_or_refused)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_tensor *tensor = test_tensor(device, test_spec(DIMS(3), TTGRID_INT32), NULL);
    const int64_t ends[] = {INT32_MIN, INT32_MAX, 16777217};
    int64_t back[3];
    ASSERT_OK(ttgrid_tensor_write_ints(tensor, ends, 3));
    ASSERT_FAILS(ttgrid_tensor_write_ints(tensor, (const int64_t[]){0, 1LL << 31, 0}, 3), TTGRID_INVALID, "element 1");
    ASSERT_FAILS(ttgrid_tensor_write(tensor, (const float[]){0, 0, NAN}, 3), TTGRID_INVALID, "element 2");
    ASSERT_OK(ttgrid_tensor_read_ints(tensor, back, 3));
    cr_assert_arr_eq(back, ends, sizeof ends);

    tensor = test_tensor(device, test_spec(DIMS(1), TTGRID_UINT32), NULL);
    ASSERT_OK(ttgrid_tensor_write_ints(tensor, (const int64_t[]){UINT32_MAX}, 1));
    ASSERT_FAILS(ttgrid_tensor_write_ints(tensor, (const int64_t[]){-1}, 1), TTGRID_INVALID, "uint32 cannot hold");
    ASSERT_OK(ttgrid_tensor_read_ints(tensor, back, 1));
    cr_assert_eq(back[0], UINT32_MAX);
}

static struct ttgrid_spec *sharded(enum ttgrid_memory memory, struct ttgrid_range cores, uint32_t height,
                                   uint32_t width)
{
    struct ttgrid_spec *spec = test_spec(DIMS(64, 64), TTGRID_BFLOAT16);
    ttgrid_spec_set_memory(spec, memory);
    ttgrid_spec_set_shard(spec, &cores, 1, height, width, TTGRID_SHARD_ROW_MAJOR);
    return spec;
}

Test(tensor, blocks_keep_their_place_in_a_wider_rectangle)
{
    struct ttgrid_device *device = test_device(NULL, "4x3");
    struct ttgrid_tensor *tensor =
        test_tensor(device, sharded(TTGRID_BLOCK_SHARDED, (struct ttgrid_range){1, 0, 3, 1}, 32, 32), NULL);
    size_t count;
    const struct ttgrid_core *cores = ttgrid_tensor_shard_cores(tensor, &count);
    const struct ttgrid_core expected[] = {{1, 0}, {2, 0}, {1, 1}, {2, 1}, {3, 0}, {3, 1}};
    cr_assert(count == 6 && memcmp(cores, expected, sizeof expected) == 0);
    const uint32_t *words = ttgrid_tensor_accessor_args(tensor, &count);
    const uint32_t accessor[] = {1, 2, 6, 2, 2, 1, 1, 0x14121312, 0x14131313, 0x15131512};
    cr_assert(count == 10 && memcmp(words, accessor, sizeof accessor) == 0);
}

Test(tensor, an_impossible_spec_is_refused_with_its_rule)
{
    struct ttgrid_device *device = test_device(NULL, "4x3");
    struct ttgrid_range one = {0, 0, 0, 0}, row = {0, 0, 3, 0};
    struct ttgrid_spec *flat_blocks = test_spec(DIMS(32, 32), TTGRID_BFLOAT8_B);
    ttgrid_spec_set_layout(flat_blocks, TTGRID_ROW_MAJOR);
    struct ttgrid_spec *too_large = test_spec(DIMS(4096, 4096), TTGRID_FLOAT32);
    ttgrid_spec_set_memory(too_large, TTGRID_L1);
    const struct {
        struct ttgrid_spec *spec;
        const char *rule;
    } cases[] = {
        {flat_blocks, "only in the TILE layout"},
        {too_large, "L1"},
        {sharded(TTGRID_DRAM, one, 64, 64), "with a shard must be"},
        {sharded(TTGRID_HEIGHT_SHARDED, one, 32, 64), "cut the tensor into 2"},
        {sharded(TTGRID_HEIGHT_SHARDED, row, 32, 32), "whole width"},
        {sharded(TTGRID_WIDTH_SHARDED, row, 32, 32), "whole height"},
        {sharded(TTGRID_WIDTH_SHARDED, row, 64, 16), "whole tiles"},
        {sharded(TTGRID_BLOCK_SHARDED, row, 32, 32), "need 2x2 cores"},
        {sharded(TTGRID_BLOCK_SHARDED, one, 1U << 31, 1U << 31), "larger than a core's L1"},
        {sharded(TTGRID_BLOCK_SHARDED, (struct ttgrid_range){0, 0, 4, 1}, 32, 32), "outside the 4x3 grid"},
        {sharded(TTGRID_BLOCK_SHARDED, (struct ttgrid_range){1, 0, 0, 1}, 32, 32), "ends before it starts"},
        {test_spec(DIMS(1U << 31, 4, 1, 1), TTGRID_UINT8), "too large"},
    };
    struct ttgrid_tensor *tensor = NULL;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ASSERT_FAILS(ttgrid_tensor_new(device, cases[i].spec, &tensor), TTGRID_INVALID, cases[i].rule);
    cr_assert_null(tensor);
}

Test(tensor, lies_at_the_address_asked_for_or_nowhere)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_spec *spec = test_spec(DIMS(32, 32), TTGRID_BFLOAT16);
    static const uint32_t free_places[] = {0x10000, 0x10800, 0xF800}, others[] = {0x10000, 0xF020, 0x20008, 0x3FFFFC00};
    for (size_t i = 0; i < sizeof free_places / sizeof *free_places; i++) {
        ttgrid_spec_set_address(spec, free_places[i]);
        struct ttgrid_tensor *placed = test_tensor(device, spec, NULL);
        cr_assert_eq(ttgrid_tensor_address(placed), free_places[i]);
        cr_assert_lt(ttgrid_tensor_address(test_tensor(device, ttgrid_tensor_spec(placed), NULL)), 0xF000);
    }
    struct ttgrid_tensor *tensor;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        ttgrid_spec_set_address(spec, others[i]);
        ASSERT_FAILS(ttgrid_tensor_new(device, spec, &tensor), TTGRID_INVALID, "cannot lie at");
    }
}

Test(tensor, may_be_empty)
{
    struct ttgrid_tensor *tensor = test_tensor(test_device(NULL, "1x1"), test_spec(DIMS(3, 0), TTGRID_BFLOAT16), NULL);
    cr_assert_eq(ttgrid_tensor_page_count(tensor), 0);
    ASSERT_OK(ttgrid_tensor_write(tensor, NULL, 0));
    ASSERT_OK(ttgrid_tensor_read(tensor, NULL, 0));
    ASSERT_FAILS(ttgrid_tensor_write(tensor, (const float[]){1}, 1), TTGRID_INVALID, "has 0 elements");
}

Test(tensor, a_view_keeps_the_memory_alive)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_spec *spec = test_spec(DIMS(2, 32, 32), TTGRID_BFLOAT16);
    float *values = test_values(&(struct test_rng){2}, 2048, -1, 1);
    struct ttgrid_tensor *tensor, *view;
    ASSERT_OK(ttgrid_tensor_new(device, spec, &tensor));
    ASSERT_OK(ttgrid_tensor_write(tensor, values, 2048));
    ASSERT_FAILS(ttgrid_tensor_view(tensor, DIMS(32, 32), &view), TTGRID_INVALID, "same pages");
    ASSERT_OK(ttgrid_tensor_view(tensor, DIMS(64, 32), &view));
    ttgrid_tensor_free(tensor);
    cr_assert_neq(ttgrid_tensor_address(test_tensor(device, spec, NULL)), ttgrid_tensor_address(view));
    cr_assert_arr_eq(test_read(view), values, 2048 * sizeof(float));
    ttgrid_tensor_free(view);
}
