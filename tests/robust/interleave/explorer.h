/* Runs a few threads of real code in every order in which their atomic operations can interleave.
 *
 * The code is compiled with -fsanitize=thread and linked with this file in place of the sanitizer, so each atomic
 * operation and futex call arrives here, and is a point at which another thread may run. Operations are sequentially
 * consistent, and a futex wait never times out. Threads may change nothing but their own stacks and atomic words. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { EXPLORER_THREADS = 4 };

struct exploration {
    void (*threads[EXPLORER_THREADS])(void);
    /* Called whenever no thread can run, with a mask of those that have returned. May read atomic words. */
    void (*at_rest)(unsigned returned);

    /* Out */
    size_t states, rests;
    const char *failure; /* the first, or NULL */
};

/* Atomic words are left as they were found. */
void explore(struct exploration *exploration);

void explorer_fail(const char *why);
/* Says that all the calling thread will do from here on follows from this label and the shared words. Paths that meet
 * here are then explored once, which also makes an endless loop finite. */
void explorer_forget(uint64_t label);
/* Runs a check on the shared words as one step. */
bool explorer_at_once(bool (*check)(void));
