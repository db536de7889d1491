/* Futexes on words that processes share, and the clock that goes with them. */
#pragma once
#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { TTG_FOREVER = 0 };
#define TTG_NS_PER_S 1000000000

/* Sleeps while *word is seen, for timeout_ns at most. It may return early, so callers test again. */
static inline void ttg_futex_wait(const _Atomic uint32_t *word, uint32_t seen, uint64_t timeout_ns)
{
    struct timespec timeout = {(time_t)(timeout_ns / TTG_NS_PER_S), (long)(timeout_ns % TTG_NS_PER_S)};
    syscall(SYS_futex, word, FUTEX_WAIT, seen, timeout_ns == TTG_FOREVER ? NULL : &timeout, NULL, 0);
}

static inline void ttg_futex_wake(const _Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

/* The same for a word that many sleep on. A wake-up reaches only those whose bit it names. */
static inline void ttg_futex_wait_as(const _Atomic uint32_t *word, uint32_t seen, uint32_t bit)
{
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET, seen, NULL, NULL, bit);
}

static inline void ttg_futex_wake_some(const _Atomic uint32_t *word, uint32_t bits)
{
    syscall(SYS_futex, word, FUTEX_WAKE_BITSET, INT_MAX, NULL, NULL, bits);
}

static inline uint64_t ttg_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * TTG_NS_PER_S + (uint64_t)now.tv_nsec;
}

static inline double ttg_now_seconds(void) { return (double)ttg_now_ns() / TTG_NS_PER_S; }
