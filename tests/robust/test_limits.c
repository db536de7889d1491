/* The daemon's stated limits, on both sides where that is cheap. The device stays usable after each refusal. */
#include <string.h>

#include "chip/arch.h"
#include "proto/maxima.h"
#include "tests/robust/faults.h"
#include "tests/robust/observe.h"

static struct ttgrid_device *device;

static void set_up(void) { device = test_device(NULL, "1x1"); }
TestSuite(limit, .init = set_up);

static struct ttgrid_kernel *add_reader(struct ttgrid_program *program, const char *text)
{
    return test_kernel(program, "k.c", TTGRID_READER, CORES(0, 0, 0, 0), text);
}

static enum ttgrid_status check(const struct ttgrid_program *program)
{
    return ttgrid_program_run(device, program, OPTIONS("dry_run", "true"), NULL);
}

static void assert_refused(const struct ttgrid_program *program, const char *limit)
{
    ASSERT_FAILS(check(program), TTGRID_INVALID, limit);
    assert_sound(device);
}

Test(limit, of_kernels)
{
    struct ttgrid_program *program = test_program();
    for (size_t i = 0; i <= TTG_MAX_KERNELS; i++)
        add_reader(program, " ");
    assert_refused(program, "512");
}

Test(limit, of_runtime_arguments_counts_own_and_common)
{
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = add_reader(program, " ");
    const uint32_t *zeros = test_alloc(TTG_MAX_RUNTIME_ARGS * sizeof *zeros);
    ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){0}, zeros, TTG_MAX_RUNTIME_ARGS);
    ASSERT_OK(check(program));
    ttgrid_kernel_add_common_args(kernel, zeros, 1);
    assert_refused(program, "4094");
}

Test(limit, of_a_message)
{
    struct ttgrid_program *program = test_program();
    add_reader(program, memset(test_alloc(TTG_MAX_REQUEST_BYTES + 1), ' ', TTG_MAX_REQUEST_BYTES));
    assert_refused(program, "limit");
}

Test(limit, of_tensors)
{
    struct ttgrid_spec *spec = test_spec(DIMS(1), TTGRID_BFLOAT16);
    ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR);
    ttgrid_spec_set_memory(spec, TTGRID_L1);
    for (size_t i = 0; i < TTG_MAX_BUFFERS; i++)
        test_tensor(device, spec, NULL);
    struct ttgrid_tensor *one_more;
    ASSERT_FAILS(ttgrid_tensor_new(device, spec, &one_more), TTGRID_INVALID, "16384");
}

static void count_output(void *total, const char *text) { *(size_t *)total += strlen(text); }

Test(limit, of_prints_drops_the_rest_and_lets_the_program_finish)
{
    size_t printed = 0;
    ttgrid_device_on_output(device, count_output, &printed);
    struct ttgrid_program *program = test_program();
    add_reader(program, "#include \"ttgrid/dataflow.h\"\n"
                        "void kernel_main(void) { for (int i = 0; i < 6000; i++) DPRINTF(\"%4000d\\n\", i); }\n");
    ASSERT_OK(ttgrid_program_run(device, program, OPTIONS(NULL), NULL));
    cr_assert(printed >= TTG_MAX_PRINT_BYTES && printed < TTG_MAX_PRINT_BYTES + (1 << 20), "%zu bytes", printed);
}
