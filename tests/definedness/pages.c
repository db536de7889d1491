/* wrong-index, and the record of who wrote a page. */
#include "tests/definedness/trial.h"

enum { TILE = 2048, ONE = 0x3F80, TWO = 0x4000 };

struct share {
    uint32_t first, count, value;
    enum scatter how;
};

static void add_scatter(struct ttgrid_device *device, struct ttgrid_program *program, const struct ttgrid_tensor *out,
                        uint32_t first_core, const struct share *shares)
{
    const struct ttgrid_core second = ttgrid_device_noc_core(device, (struct ttgrid_core){1, 0});
    struct ttgrid_kernel *kernel = add_test_kernel(program, "scatter.c", TTGRID_WRITER, CORES(first_core, 0, 1, 0));
    ASSERT_OK(ttgrid_kernel_add_accessor_args(kernel, out));
    for (uint32_t x = first_core; x < 2; x++, shares++)
        ASSERT_OK(ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){x, 0, x, 0},
                                                 ARGS(ttgrid_tensor_address(out), shares->first, shares->count,
                                                      shares->value, shares->how, second.x, second.y)));
    ASSERT_OK(ttgrid_program_add_cb(program, CORES(first_core, 0, 1, 0), TILE, NULL));
    ASSERT_OK(ttgrid_program_add_cb_format(program, CB_A, TTGRID_BFLOAT16, TILE));
    ASSERT_OK(ttgrid_program_add_semaphore(program, 0, CORES(first_core, 0, 1, 0), 0));
}

static struct ttgrid_result *scatter(struct ttgrid_device *device, const struct ttgrid_tensor *out,
                                     const struct share shares[2])
{
    struct ttgrid_program *program = test_program();
    add_scatter(device, program, out, 0, shares);
    return test_run(device, program, NULL);
}

static struct ttgrid_tensor *eight_pages(struct ttgrid_device *device)
{
    return test_tensor(device, named_spec("out", 64, 128, TTGRID_BFLOAT16), NULL);
}

Test(wrong_index, names_pages_written_twice_or_never)
{
    static const struct {
        struct share shares[2];
        bool filled;
        const char *text;
    } trials[] = {
        {{{0, 4, ONE, WRITE}, {4, 4, TWO, WRITE}}, false, NULL},
        {{{0, 4, ONE, WRITE}, {2, 4, TWO, WRITE}}, false, "Pages 6 to 7 of out were never written"},
        {{{0, 5, ONE, WRITE}, {4, 4, TWO, WRITE}},
         true,
         "Page 4 of out was written twice with different values: page 4 by core (0,0) at scatter.c"},
        {{{0, 5, ONE, WRITE}, {4, 4, ONE, WRITE}}, false, NULL},
        {{{0, 8, ONE, WRITE_LEFT_HALF}, {0, 8, TWO, WRITE}}, false, "Pages 0 to 7 of out were written twice"},
        {{{0, 8, ONE, WRITE_LEFT_HALF}, {0, 8, TWO, WRITE_RIGHT_HALF}}, false, NULL},
        {{{0, 8, ONE, WRITE_THEN_SIGNAL}, {0, 8, TWO, UPDATE_AFTER_SIGNAL}}, false, NULL},
        {{{0, 3, ONE, WRITE}, {4, 3, TWO, WRITE}},
         false,
         "Page 3 of out, and 1 more, were never written, of 8 in all. Page 2 was written by core (0,0)"},
        {{{0, 3, ONE, WRITE}, {4, 3, TWO, WRITE}}, true, NULL},
        {{{0, 4, ONE, UPDATE}, {4, 4, TWO, UPDATE}}, false, NULL},
        {{{0, 0, ONE, WRITE}, {0, 0, TWO, WRITE}}, false, NULL},
    };
    struct ttgrid_device *device = test_device(NULL, "2x1");
    for (size_t i = 0; i < sizeof trials / sizeof trials[0]; i++) {
        struct ttgrid_tensor *out = eight_pages(device);
        if (trials[i].filled)
            fill_tensor(out);
        struct ttgrid_result *result = scatter(device, out, trials[i].shares);
        ASSERT_OK(ttgrid_result_status(result));
        if (trials[i].text)
            cr_assert_eq(ttgrid_finding_level(assert_first(result, "wrong-index", "scatter", trials[i].text)),
                         TTGRID_WARNING);
        else
            test_assert_clean(result);
    }

    /* A later program may update a part of what an earlier one wrote. */
    struct ttgrid_tensor *out = eight_pages(device);
    test_assert_clean(scatter(device, out, trials[0].shares));
    test_assert_clean(scatter(device, out, (struct share[]){{5, 1, ONE, WRITE}, {0, 1, TWO, WRITE}}));
}

static struct ttgrid_tensor *sharded(struct ttgrid_device *device, uint32_t rows)
{
    struct ttgrid_spec *spec = named_spec("out", rows, 32, TTGRID_BFLOAT16);
    ASSERT_OK(ttgrid_spec_set_memory(spec, TTGRID_HEIGHT_SHARDED));
    ASSERT_OK(ttgrid_spec_set_shard(spec, CORES(0, 0, 0, 0), rows, 32, TTGRID_SHARD_ROW_MAJOR));
    return test_tensor(device, spec, NULL);
}

Test(wrong_index, counts_packs_into_a_tensor)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    struct ttgrid_tensor *x = eight_pages(device);
    test_assert_clean(test_run(device, tile_program(x, ONES, ONES, ADD, sharded(device, 32)), NULL));
    assert_first(test_run(device, tile_program(x, ONES, ONES, ADD, sharded(device, 64)), NULL), "wrong-index", "pack",
                 "Page 1 of out was never written");

    /* One and one make two, so only the other value clashes. The race itself has its own finding. */
    for (uint32_t value = ONE; value <= TWO; value += TWO - ONE) {
        struct ttgrid_tensor *out = sharded(device, 32);
        struct ttgrid_program *program = tile_program(x, ONES, ONES, ADD, out);
        add_scatter(device, program, out, 1, &(struct share){0, 1, value, WRITE});
        struct ttgrid_result *result = test_run(device, program, OPTIONS("suppress", "l1-race,cb-outside-window"));
        if (value == ONE)
            assert_site(assert_first(result, "wrong-index", "scatter", "written twice"), 1, "pack");
        else
            test_assert_clean(result);
    }
}

Test(page_writer, is_known_until_the_host_or_an_unchecked_program_writes)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    struct ttgrid_tensor *out = eight_pages(device);
    const struct share halves[] = {{0, 4, ONE, WRITE}, {4, 4, TWO, WRITE}};
    struct ttgrid_core core;
    const char *file;
    uint32_t line;
    cr_assert_eq(ttgrid_tensor_page_of(out, 33 * 128 + 64), 6);
    ASSERT_FAILS(ttgrid_tensor_page_writer(out, 8, &core, &file, &line), TTGRID_INVALID, "no page 8");
    for (int by_host = 0; by_host < 2; by_host++) {
        test_assert_clean(scatter(device, out, halves));
        ASSERT_OK(ttgrid_tensor_page_writer(out, 6, &core, &file, &line));
        cr_assert(core.x == 1 && core.y == 0 && line == tagged_line(file, "scatter"));
        struct ttgrid_program *program = test_program();
        add_scatter(device, program, out, 0, halves);
        if (by_host)
            fill_tensor(out);
        else
            test_assert_clean(test_run(device, program, OPTIONS("check", "false")));
        ASSERT_OK(ttgrid_tensor_page_writer(out, 6, &core, &file, &line));
        cr_assert_null(file);
    }
}
