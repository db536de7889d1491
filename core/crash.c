/* What happens when a kernel faults, calls exit or has to be stopped while it spins.
 *
 * After a crash nothing in the process can be trusted, so it records the finding and exits, and is replaced. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

#include "core/cb.h"
#include "core/division.h"
#include "core/one_thread.h"
#include "core/triscs.h"
#include "core/worker.h"
#include "core/wrapping.h"

enum { SIGNAL_STACK_BYTES = 128 << 10, CRASH_STATUS = 70, NEAR_STACK_BYTES = 1 << 20 };
enum { TICK_NS = 4000000 };

static _Thread_local uintptr_t stack_bottom;

struct search {
    uint32_t site;
    bool interrupted; /* the signal came while that frame itself was running */
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    int interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (!ttg_in_module(ttg_self, address))
        return _URC_NO_REASON;
    /* A site is a return address, which lies after its instruction. */
    *(struct search *)data = (struct search){(uint32_t)(address - ttg_self->module) + (interrupted != 0), interrupted};
    return _URC_END_OF_STACK;
}

/* The innermost frame of the kernel, or else its last call. */
static struct search find_kernel_frame(void)
{
    struct search search = {.site = ttg_self->site};
    _Unwind_Backtrace(visit_frame, &search);
    return search;
}

static _Noreturn void die(uint32_t site, const char *what)
{
    ttg_report(ttg_self, TTG_ERROR, (struct ttg_blame){TTG_KERNEL_CRASH, site, 0}, "{0} %s.", what);
    _exit(CRASH_STATUS);
}

static void describe_bad_address(uint32_t site, uintptr_t address, char *text, size_t size)
{
    if (address + NEAR_STACK_BYTES - (ttg_trisc_stack(ttg_self) ? ttg_trisc_stack(ttg_self) : stack_bottom) <
        2 * (uintptr_t)NEAR_STACK_BYTES) {
        ttg_report(ttg_self, TTG_WARNING, (struct ttg_blame){TTG_STACK_OVERFLOW, site, 0},
                   "At {0} the kernel has used its whole host stack, which is far more than a processor has.");
        snprintf(text, size, "overflowed its stack");
    } else {
        snprintf(text, size, "touched address 0x%zx, which is not in L1 (0x10000 to 0x%x)", (size_t)address,
                 ttg_self->view.l1_bytes - 1);
    }
}

/* For a fault that has damaged nothing, after which the thread leaves as it would from a call. */
static void prepare_to_leave(uint32_t site)
{
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGVTALRM);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
    ttg_self->site = site;
}

static void fail_harmless_pointer(struct search frame, uintptr_t address)
{
    if (ttg_absent_cb_at(address) < TTG_MAX_CBS) {
        prepare_to_leave(frame.site);
        ttg_l1(ttg_self, address, 1);
    } else if (frame.interrupted && ttg_address_meant((uint32_t)address) != 0 &&
               ttg_address_meant((uint32_t)address) != address) {
        prepare_to_leave(frame.site);
        ttg_fault(
            ttg_self, ttg_here(ttg_self, TTG_UNSUPPORTED),
            "{0} relies on a pointer having 32 bits, and on the host it has 64. Give a negative step a signed type.");
    }
}

static bool goes_on_after_division(void *context)
{
    uintptr_t after;
    const enum ttg_trapped_division division = ttg_finish_division(context, &after);
    if (division == TTG_DIVIDED_BY_ZERO && !ttg_self->launch->stock) {
        const uint32_t site = ttg_in_module(ttg_self, after) ? (uint32_t)(after - ttg_self->module) : ttg_self->site;
        ttg_report(ttg_self, TTG_WARNING, (struct ttg_blame){TTG_DIVISION_BY_ZERO, site, 0},
                   "{0} divides an integer by zero. As on the chip, the quotient is all ones and the remainder is the "
                   "dividend.");
    }
    return division != TTG_NO_DIVISION;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    if (number == SIGBUS && info->si_code == BUS_ADRERR)
        _exit(TTG_WORKER_RAN_SHORT);
    bool from_outside = info->si_code <= 0 && info->si_pid != getpid();
    if (!ttg_self->in_kernel || from_outside) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    if (number == SIGFPE && info->si_code == FPE_INTDIV && goes_on_after_division(context))
        return;
    if (ttg_step_with_wrapping(number, info, context))
        return;
    const struct search frame = find_kernel_frame();
    const uint32_t site = frame.site;
    if (number == SIGSEGV)
        fail_harmless_pointer(frame, (uintptr_t)info->si_addr);
    char text[128];
    if (number == SIGSEGV)
        describe_bad_address(site, (uintptr_t)info->si_addr, text, sizeof text);
    else if (number == SIGABRT)
        snprintf(text, sizeof text, "called abort");
    else
        snprintf(text, sizeof text, "ran into a trap or an illegal instruction");
    die(site, text);
}

static void on_exit_call(int status, void *unused)
{
    (void)unused;
    char text[64];
    snprintf(text, sizeof text, "called exit(%d)", status);
    if (ttg_self->in_kernel)
        die(find_kernel_frame().site, text);
}

/* Leaving is safe only from the kernel's own code, where no lock is held. The daemon signals again if need be. */
static void on_stop(int number)
{
    (void)number;
    if (!ttg_self->in_kernel || !atomic_load(&ttg_self->view.block->stop))
        return;
    struct search frame = find_kernel_frame();
    atomic_store(&ttg_self->shared->last_site, frame.site);
    if (frame.interrupted)
        ttg_leave(ttg_self, TTG_STOPPED);
}

/* A coroutine that spins on a pointer makes no call, and so would never let the others run. */
static void on_tick(int number)
{
    struct ttg_thread *thread = ttg_self;
    (void)number;
    if (!thread->in_kernel)
        return;
    const bool spins = thread->progress_at_last_tick == thread->progress;
    thread->progress_at_last_tick = thread->progress;
    if (!spins || thread->accesses_pending || !find_kernel_frame().interrupted)
        return;
    ttg_trisc_pass(thread);
    if (thread->shares_thread) {
        ttg_announce_work(thread);
        ttg_one_thread_pass(thread);
    }
}

/* It counts the thread's own time, so it is silent while that waits. */
static int start_ticks(void)
{
    struct sigevent tick = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    tick._sigev_un._tid = gettid();
    const struct itimerspec period = {{.tv_nsec = TICK_NS}, {.tv_nsec = TICK_NS}};
    timer_t timer;
    return timer_create(CLOCK_THREAD_CPUTIME_ID, &tick, &timer) < 0 || timer_settime(timer, 0, &period, NULL) < 0
               ? errno
               : 0;
}

void ttg_crash_install(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    /* A tick must not hand over from inside the handler, whose stack and blocked signal belong to the whole thread. */
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaddset(&action.sa_mask, SIGVTALRM);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigaction(faults[i], &action, NULL);
    sigaction(TTG_STOP_SIGNAL, &(struct sigaction){.sa_handler = on_stop, .sa_flags = SA_NODEFER | SA_RESTART}, NULL);
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_NODEFER | SA_RESTART}, NULL);
    on_exit(on_exit_call, NULL);
}

int ttg_crash_prepare_thread(enum ttg_processor processor)
{
    stack_bottom = (uintptr_t)__builtin_frame_address(0) - NEAR_STACK_BYTES;
    stack_t stack = {.ss_size = SIGNAL_STACK_BYTES};
    stack.ss_sp = mmap(NULL, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack.ss_sp == MAP_FAILED || sigaltstack(&stack, NULL) < 0)
        return errno;
    return processor == TTG_COMPUTE ? start_ticks() : 0;
}
