// Reads every queue in another order than it was written. mail.cpp says what the words mean.
#include "api/compute/common.h"

static uint32_t next_from_brisc() { return mailbox_read(BriscThreadId); }

void kernel_main()
{
    for (uint32_t place = 0; place < 2; place++) {
        UNPACK(const uint32_t unpack = mailbox_read(ThreadId::BriscThreadId);)
        MATH(const uint32_t math = ckernel::mailbox_read(ThreadId::BriscThreadId));
        PACK(PACK(const uint32_t pack = mailbox_read(ThreadId::BriscThreadId)));
        UNPACK(ASSERT(unpack == 10 + place));
        MATH(ASSERT(math == 20 + place));
        PACK(ASSERT(pack == 30 + place));
        PACK((mailbox_write(BriscThreadId, 300 + place)));
        MATH(({ mailbox_write(BriscThreadId, 200 + place); }));
        UNPACK(mailbox_write(BriscThreadId, 100 + place));
    }

    [[maybe_unused]] uint32_t words[3];
    UNPACK({
        mailbox_write(PackThreadId, 130);
        mailbox_write(MathThreadId, 120);
    });
    MATH(mailbox_write(PackThreadId, 230));
#ifdef TRISC_PACK
    mailbox_write(UnpackThreadId, 310);
#endif
    UNPACK(words[0] = mailbox_read(PackThreadId));
    PACK(words[1] = mailbox_read(MathThreadId));
    MATH(ASSERT(mailbox_read(UnpackThreadId) == 120));
    PACK(words[2] = mailbox_read(UnpackThreadId));
    UNPACK(ASSERT(words[0] == 310));
    PACK(ASSERT(words[1] == 230 && words[2] == 130));

    for (uint32_t round = 0; round < 1100; round++)
        MATH(mailbox_write(BriscThreadId, mailbox_read(BriscThreadId) + 1));
    PACK(ASSERT(next_from_brisc() == 32));
}
