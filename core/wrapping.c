#include "core/wrapping.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* To be mapped is not enough, since a sanitizer reserves terabytes. Linux reads a signal set before it refuses an
 * unknown action, so the error tells. */
static bool is_readable(uintptr_t address)
{
    return syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) < 0 && errno != EFAULT;
}

bool ttg_is_host_memory(uintptr_t address)
{
    static _Thread_local uintptr_t last_mapped;
    const uintptr_t page = address & -(uintptr_t)getpagesize();
    if (page != last_mapped && !is_readable(page))
        return false;
    last_mapped = page;
    return true;
}

#ifdef __x86_64__

#include <asm/prctl.h>

enum { GS_PREFIX = 0x65, ADDRESS_SIZE_PREFIX = 0x67, PREFIXES = 2, LONGEST_INSTRUCTION = 15, TRAP_FLAG = 0x100 };
enum { NEAR_LOCAL_BYTES = 16 << 10 };

/* A copy of the instruction runs as a single step, which shows its length too. One prefix cuts its address to 32 bits,
 * and the other adds the upper half of the place that is meant: none for L1. */
static _Thread_local struct {
    uint8_t *copy;
    uintptr_t original; /* 0 unless a step is under way */
    void *address;
    uintptr_t upper_half;
} step;

static bool set_upper_half(uintptr_t upper_half)
{
    if (upper_half != step.upper_half && syscall(SYS_arch_prctl, ARCH_SET_GS, upper_half) < 0)
        return false;
    step.upper_half = upper_half;
    return true;
}

/* That of the local or the global whose address has these lower 32 bits, or 0 if there is none. */
static uintptr_t upper_half_of_own(uint32_t low, const greg_t *registers)
{
    const uintptr_t stack = (uintptr_t)registers[REG_RSP] - NEAR_LOCAL_BYTES;
    const uint32_t in_stack = low - (uint32_t)stack, in_module = low - (uint32_t)ttg_self->module;
    if (in_stack < 2 * NEAR_LOCAL_BYTES)
        return stack + in_stack - low;
    return in_module < ttg_self->module_bytes ? ttg_self->module + in_module - low : 0;
}

static bool begin_step(const siginfo_t *info, greg_t *registers)
{
    /* The processor does not give an address that has more than 47 bits. */
    const uintptr_t address = (uintptr_t)info->si_addr;
    const uint32_t low = (uint32_t)address;
    const uintptr_t upper_half = info->si_code == SI_KERNEL ? 0 : upper_half_of_own(low, registers);
    if (info->si_code != SI_KERNEL &&
        (address == upper_half + low || !(upper_half || ttg_in_l1(low)) || address == (uintptr_t)registers[REG_RIP]))
        return false;
    if (!step.copy)
        step.copy = mmap(NULL, PREFIXES + LONGEST_INSTRUCTION, PROT_READ | PROT_WRITE | PROT_EXEC,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (step.copy == MAP_FAILED || !set_upper_half(upper_half))
        return false;
    step.original = (uintptr_t)registers[REG_RIP];
    step.address = info->si_addr;
    step.copy[0] = GS_PREFIX;
    step.copy[1] = ADDRESS_SIZE_PREFIX;
    memcpy(step.copy + PREFIXES, (const void *)step.original, LONGEST_INSTRUCTION);
    registers[REG_RIP] = (greg_t)step.copy;
    registers[REG_EFL] |= TRAP_FLAG;
    return true;
}

bool ttg_step_with_wrapping(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (step.original == 0)
        return (number == SIGSEGV || number == SIGBUS) && begin_step(info, registers);
    const uintptr_t length = (uintptr_t)registers[REG_RIP] - (uintptr_t)step.copy;
    if (number == SIGTRAP && length == 0)
        return true;                                                  /* an instruction that repeats */
    if (number == SIGSEGV && !step.address && step.upper_half == 0) { /* now the lower half is known */
        const uintptr_t upper_half = upper_half_of_own((uint32_t)(uintptr_t)info->si_addr, registers);
        if (upper_half != 0 && set_upper_half(upper_half))
            return true;
    }
    const bool done = number == SIGTRAP && length <= PREFIXES + LONGEST_INSTRUCTION;
    registers[REG_RIP] = (greg_t)step.original + (done ? (greg_t)length - PREFIXES : 0);
    registers[REG_EFL] &= ~(greg_t)TRAP_FLAG;
    step.original = 0;
    if (step.address)
        info->si_addr = step.address;
    return done;
}

#else

bool ttg_step_with_wrapping(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    return false;
}

#endif
