// RISCV_0's side of mail_compute.cpp. A word is 100 times its sender, 10 times its receiver, and its place in the
// queue.
#include "ckernel.h"

using namespace ckernel;

void kernel_main()
{
    for (uint32_t to : {PackThreadId, MathThreadId, UnpackThreadId})
        for (uint32_t place = 0; place < 2; place++)
            mailbox_write(to, 10 * to + place);
    for (uint32_t from : {UnpackThreadId, MathThreadId, PackThreadId})
        for (uint32_t place = 0; place < 2; place++)
            ASSERT(mailbox_read(from) == 100 * from + place);

    mailbox_write(BriscThreadId, 7);
    ASSERT(mailbox_read(BriscThreadId) == 7);

    // More words than a mailbox's ring holds, so that it wraps with a word for the packer always unread.
    mailbox_write(PackThreadId, 32);
    for (uint32_t round = 0; round < 1100; round++) {
        mailbox_write(MathThreadId, round);
        ASSERT(mailbox_read(MathThreadId) == round + 1);
    }
    DPRINT("through\n");
}
