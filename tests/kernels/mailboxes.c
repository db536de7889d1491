#include "tests/kernels/helpers.h"

Test(mailboxes, keep_a_queue_for_each_pair_of_processors)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_program *program = test_program();
    add_source(program, "mail.cpp", TTGRID_WRITER, CORES(0, 0, 0, 0));
    add_source(program, "mail_compute.cpp", TTGRID_COMPUTE, CORES(0, 0, 0, 0));
    cr_assert_str_eq(prints_of(device, program), "through\n");
    test_assert_clean(test_run(device, program, OPTIONS("time", "true")));
}

static const char *refusal(struct ttgrid_device *device, enum ttgrid_kernel_type type, const char *statements)
{
    struct ttgrid_program *program = test_program();
    test_kernel(program, "k.cpp", type, CORES(0, 0, 0, 0),
                test_format("#include \"ckernel.h\"\nvoid kernel_main() { %s; }", statements));
    return ttgrid_finding_message(test_finding(test_run(device, program, NULL), "unsupported"));
}

Test(mailboxes, refuse_what_no_card_can_do)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    ASSERT_CONTAINS(refusal(device, TTGRID_READER, "ckernel::mailbox_write(1, 0)"), "RISCV_1, which has none");
    ASSERT_CONTAINS(refusal(device, TTGRID_WRITER, "ckernel::mailbox_write(4, 0)"), "does not exist");
}
