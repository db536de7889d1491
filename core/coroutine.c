/* swapcontext saves the signal mask, which takes a system call. So it only enters each stack once, and _longjmp does
 * the rest. */
#include "core/coroutine.h"

#include <errno.h>
#include <string.h>
#include <ucontext.h>

#include "core/stacks.h"

#if defined(__has_feature)
#define HAS_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define HAS_ADDRESS_SANITIZER 0
#endif

#if HAS_ADDRESS_SANITIZER || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/common_interface_defs.h>
#define BEGIN_SWITCH(from, to) __sanitizer_start_switch_fiber(&(from)->sanitizer_state, (to)->stack, (to)->stack_bytes)
#define END_SWITCH(to, from)                                                                                           \
    __sanitizer_finish_switch_fiber((to)->sanitizer_state, &(from)->stack, &(from)->stack_bytes)
#else
#define BEGIN_SWITCH(from, to) ((void)0)
#define END_SWITCH(to, from) ((void)0)
#endif

static _Thread_local struct ttg_coroutine *leaving, *entering;

static void enter_stack(void)
{
    if (_setjmp(entering->start) == 0) {
        END_SWITCH(entering, leaving);
        ttg_coroutine_switch(entering, leaving);
    }
    END_SWITCH(entering, leaving);
    entering->body();
}

int ttg_coroutine_create(struct ttg_coroutine *home, struct ttg_coroutine *coroutine, void (*body)(void))
{
    ucontext_t context;
    void *stack;
    const int err = ttg_stack_create(&stack);
    if (err != 0)
        return err;
    *coroutine = (struct ttg_coroutine){.body = body, .stack = stack, .stack_bytes = TTG_STACK_BYTES};
    leaving = home;
    entering = coroutine;
    if (getcontext(&context) < 0)
        return errno;
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = TTG_STACK_BYTES};
    context.uc_link = NULL;
    makecontext(&context, enter_stack, 0);
    if (_setjmp(leaving->paused) == 0) {
        BEGIN_SWITCH(leaving, entering);
        setcontext(&context);
        return errno;
    }
    END_SWITCH(entering, leaving);
    return 0;
}

void ttg_coroutine_rewind(struct ttg_coroutine *coroutine)
{
    memcpy(coroutine->paused, coroutine->start, sizeof coroutine->paused);
}

void ttg_coroutine_switch(struct ttg_coroutine *from, struct ttg_coroutine *to)
{
    leaving = from;
    entering = to;
    if (_setjmp(from->paused) == 0) {
        BEGIN_SWITCH(leaving, entering);
        _longjmp(entering->paused, 1);
    }
    END_SWITCH(entering, leaving);
}
