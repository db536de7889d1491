/* Stacks that take turns on one thread. A switch makes no system call. */
#pragma once
#include <setjmp.h>
#include <stddef.h>

/* Zeroed, it stands for the thread's own stack. */
struct ttg_coroutine {
    jmp_buf start, paused;
    void (*body)(void); /* never returns */
    const void *stack;  /* its lowest address */
    size_t stack_bytes;
    void *sanitizer_state;
};

/* Gives it a stack for the life of the process. Returns 0 or an errno. */
int ttg_coroutine_create(struct ttg_coroutine *home, struct ttg_coroutine *coroutine, void (*body)(void));

/* Its next turn begins its body anew, wherever it was. */
void ttg_coroutine_rewind(struct ttg_coroutine *coroutine);

/* Returns when another switches back to `from`. */
void ttg_coroutine_switch(struct ttg_coroutine *from, struct ttg_coroutine *to);
