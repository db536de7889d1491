/* A depth-first search. A step is undone by restoring one stack and one word. A thread's state is named by the values
 * that it has read, so a state that has been seen is not entered again. */
#include "tests/robust/interleave/explorer.h"

#include <linux/futex.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 16, RED_ZONE_BYTES = 512, MOST_WORDS = 128, SEEN_SLOTS = 1 << 23 };

struct thread {
    ucontext_t context;
    char *stack_pointer;
    uint64_t history;
    bool returned;
};

/* What a step may change beside the thread that takes it. */
struct world {
    const volatile void *sleeps_on[EXPLORER_THREADS];
    uint64_t memory_hash;
    volatile void *written;
    uint64_t old_value;
    size_t written_bytes;
};

static struct exploration *current;
static struct thread threads[EXPLORER_THREADS];
static _Alignas(64) char stacks[EXPLORER_THREADS][STACK_BYTES];
static struct world world;
static ucontext_t scheduler;
static int running = -1;
static uint64_t *seen;

/* Order cannot matter for a word that never changes, so only the others are points of choice. The search starts again
 * whenever it finds one more. */
static const volatile void *changing_words[MOST_WORDS];
static size_t changing_count;
static bool start_again;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15 + 1;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    return hash ^ hash >> 32;
}

void explorer_fail(const char *why)
{
    if (!current->failure)
        current->failure = why;
}

void explorer_forget(uint64_t label) { threads[running].history = mix(0, label); }

__attribute__((noinline)) static void let_others_run(void)
{
    struct thread *self = &threads[running];
    self->stack_pointer = (char *)__builtin_frame_address(0) - RED_ZONE_BYTES;
    self->history = mix(self->history, 0);
    swapcontext(&self->context, &scheduler);
}

static bool is_changing(const volatile void *word)
{
    for (size_t i = 0; i < changing_count; i++)
        if (changing_words[i] == word)
            return true;
    return false;
}

/* Starts an atomic operation. The thread keeps running until its next. */
static uint64_t begin(const volatile void *word, size_t bytes)
{
    if (running >= 0 && is_changing(word))
        let_others_run();
    uint64_t value = 0;
    memcpy(&value, (const void *)word, bytes);
    return value;
}

static uint64_t observe(uint64_t value)
{
    if (running >= 0)
        threads[running].history = mix(threads[running].history, value);
    return value;
}

static void store(volatile void *word, size_t bytes, uint64_t old, uint64_t value)
{
    value &= UINT64_MAX >> (64 - 8 * bytes);
    if (running >= 0 && value != old && !is_changing(word)) {
        if (changing_count == MOST_WORDS)
            abort();
        changing_words[changing_count++] = word;
        start_again = true;
        let_others_run(); /* for good */
    }
    if (running >= 0 && value != old) {
        world.memory_hash ^= mix((uintptr_t)word << 20, old) ^ mix((uintptr_t)word << 20, value);
        world.written = word;
        world.old_value = old;
        world.written_bytes = bytes;
    }
    memcpy((void *)word, &value, bytes);
}

bool explorer_at_once(bool (*check)(void))
{
    int self = running;
    running = -1;
    bool holds = check();
    running = self;
    return observe(holds);
}

/* The names are those that the compiler calls. NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define DEFINE_UPDATE(bits, name, result)                                                                              \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile void *word, uint##bits##_t operand)                           \
    {                                                                                                                  \
        uint64_t old = begin(word, bits / 8);                                                                          \
        store(word, bits / 8, old, result);                                                                            \
        return (uint##bits##_t)observe(old);                                                                           \
    }
#define DEFINE_ATOMICS(bits)                                                                                           \
    DEFINE_UPDATE(bits, exchange, operand)                                                                             \
    DEFINE_UPDATE(bits, fetch_add, old + operand)                                                                      \
    DEFINE_UPDATE(bits, fetch_sub, old - operand)                                                                      \
    DEFINE_UPDATE(bits, fetch_or, old | operand)                                                                       \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile void *word)                                               \
    {                                                                                                                  \
        return (uint##bits##_t)observe(begin(word, bits / 8));                                                         \
    }                                                                                                                  \
    void __tsan_atomic##bits##_store(volatile void *word, uint##bits##_t value)                                        \
    {                                                                                                                  \
        store(word, bits / 8, begin(word, bits / 8), value);                                                           \
    }                                                                                                                  \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(volatile void *word, uint##bits##_t expected,            \
                                                              uint##bits##_t value)                                    \
    {                                                                                                                  \
        uint64_t old = begin(word, bits / 8);                                                                          \
        store(word, bits / 8, old, old == expected ? value : old);                                                     \
        return (uint##bits##_t)observe(old);                                                                           \
    }                                                                                                                  \
    int __tsan_atomic##bits##_compare_exchange_strong(volatile void *word, uint##bits##_t *expected,                   \
                                                      uint##bits##_t value)                                            \
    {                                                                                                                  \
        uint##bits##_t wanted = *expected;                                                                             \
        return (*expected = __tsan_atomic##bits##_compare_exchange_val(word, wanted, value)) == wanted;                \
    }
DEFINE_ATOMICS(8)
DEFINE_ATOMICS(32)
DEFINE_ATOMICS(64)

#define IGNORE(name)                                                                                                   \
    void __tsan_##name(void) {}
#define IGNORE_PLAIN(size)                                                                                             \
    IGNORE(read##size) IGNORE(write##size) IGNORE(unaligned_read##size) IGNORE(unaligned_write##size)
IGNORE_PLAIN(1)
IGNORE_PLAIN(2)
IGNORE_PLAIN(4)
IGNORE_PLAIN(8)
IGNORE_PLAIN(16)
IGNORE_PLAIN(_range)
IGNORE(init)
IGNORE(func_entry)
IGNORE(func_exit)
IGNORE(atomic_thread_fence)
IGNORE(atomic_signal_fence)
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

/* The explored code's syscall(), which is only ever a futex call. */
long explored_syscall(long number, ...)
{
    va_list args;
    va_start(args, number);
    const volatile void *word = va_arg(args, void *);
    int operation = va_arg(args, int);
    uint32_t expected = va_arg(args, uint32_t);
    va_end(args);
    uint64_t value = begin(word, sizeof expected);
    for (size_t i = 0; operation == FUTEX_WAKE && i < EXPLORER_THREADS; i++)
        if (world.sleeps_on[i] == word)
            world.sleeps_on[i] = NULL;
    if (operation == FUTEX_WAIT && value == expected) {
        uint64_t history = threads[running].history;
        world.sleeps_on[running] = word;
        let_others_run();
        threads[running].history = history;
    }
    return 0;
}

static void run_thread(void)
{
    current->threads[running]();
    threads[running].returned = true;
    threads[running].history = 0;
    let_others_run();
}

static bool is_new_state(void)
{
    uint64_t hash = world.memory_hash;
    for (size_t i = 0; i < EXPLORER_THREADS; i++)
        hash = mix(mix(hash, threads[i].history), (uintptr_t)world.sleeps_on[i] + threads[i].returned);
    hash |= 1;
    size_t slot = hash / 2 % SEEN_SLOTS;
    for (; seen[slot] != 0; slot = (slot + 1) % SEEN_SLOTS)
        if (seen[slot] == hash)
            return false;
    seen[slot] = hash;
    if (++current->states > SEEN_SLOTS / 4 * 3)
        explorer_fail("there are too many states");
    return true;
}

static void search(void);

static void try_step(int index)
{
    struct thread *thread = &threads[index], thread_before = *thread;
    struct world world_before = world;
    size_t used = (size_t)(stacks[index] + STACK_BYTES - thread->stack_pointer);
    char *stack_before = malloc(used);
    if (!stack_before)
        abort();
    memcpy(stack_before, thread->stack_pointer, used);

    world.written = NULL;
    running = index;
    swapcontext(&scheduler, &thread->context);
    running = -1;
    struct world after = world;
    if (!start_again && !current->failure && is_new_state())
        search();

    if (after.written)
        memcpy((void *)after.written, &after.old_value, after.written_bytes);
    world = world_before;
    *thread = thread_before;
    memcpy(thread->stack_pointer, stack_before, used);
    free(stack_before);
}

static void search(void)
{
    unsigned returned = 0;
    bool any_runs = false;
    for (int i = 0; i < EXPLORER_THREADS; i++) {
        returned |= (unsigned)(threads[i].returned && current->threads[i]) << i;
        if (!threads[i].returned && !world.sleeps_on[i]) {
            any_runs = true;
            if (!start_again && !current->failure)
                try_step(i);
        }
    }
    if (!any_runs) {
        current->rests++;
        current->at_rest(returned);
    }
}

static void prepare_thread(size_t index)
{
    struct thread *thread = &threads[index];
    *thread = (struct thread){.stack_pointer = stacks[index] + STACK_BYTES - RED_ZONE_BYTES,
                              .returned = !current->threads[index]};
    getcontext(&thread->context);
    thread->context.uc_stack = (stack_t){.ss_sp = stacks[index], .ss_size = STACK_BYTES};
    makecontext(&thread->context, run_thread, 0);
}

void explore(struct exploration *exploration)
{
    current = exploration;
    changing_count = 0;
    do {
        start_again = false;
        current->states = current->rests = 0;
        current->failure = NULL;
        seen = calloc(SEEN_SLOTS, sizeof *seen);
        if (!seen)
            abort();
        for (size_t i = 0; i < EXPLORER_THREADS; i++)
            prepare_thread(i);
        search();
        free(seen);
    } while (start_again);
}
