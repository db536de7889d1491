/* A checked kernel's atomic operations, which the compiler leaves to the sanitizer's runtime. To the race detector, the
 * word of L1 that one touches is a semaphore. */
#include "core/checks/access.h"
#include "core/movement/movement.h"
#include "core/wrapping.h"

struct operation {
    void *pointer;
    size_t bytes;
    const void *return_address;
};

static uint32_t word_of(struct operation operation) { return (uint32_t)(uintptr_t)operation.pointer & ~3U; }

static bool is_watched(struct operation operation)
{
    return (ttg_self->options.check || ttg_self->options.time) && ttg_in_l1((uintptr_t)operation.pointer);
}

static void see_load(struct operation operation)
{
    if (ttg_in_l1((uintptr_t)operation.pointer))
        ttg_observe_atomic_load(word_of(operation), operation.return_address);
}

/* An update is logged before its effect, with the value that it would leave now. */
static void see_update(struct operation operation, uint64_t value, bool combines)
{
    if (!is_watched(operation))
        return;
    const uint32_t word = word_of(operation), before = atomic_load((_Atomic uint32_t *)(uintptr_t)word);
    const uint32_t shift = 8 * ((uintptr_t)operation.pointer % 4);
    const uint32_t mask = operation.bytes < 4 ? ((1U << 8 * operation.bytes) - 1) << shift : UINT32_MAX;
    const uint32_t after = (before & ~mask) | ((uint32_t)value << shift & mask);
    struct ttg_thread *thread = ttg_self;
    if (thread->accesses_pending)
        ttg_flush_accesses(thread);
    thread->site = (uint32_t)((uintptr_t)operation.return_address - thread->module);
    ttg_l1(thread, (uintptr_t)operation.pointer, operation.bytes);
    ttg_noc_drain(thread);
    /* It may be spinning on a lock. */
    if (combines && after == before)
        ttg_give_way(thread);
    TTG_LOG_EVENT(thread,
                  (struct ttg_event){
                      .kind = TTG_EVENT_WORD_SET,
                      .stream = (uint8_t)thread->stream,
                      .site = thread->site,
                      .word = {.address = word, .value = after, .before = before, .atomic = 1, .combines = combines}});
    ttg_define(thread, (uint32_t)(uintptr_t)operation.pointer, operation.bytes);
}

/* The compiler fixes these names. NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define BEGIN(type)                                                                                                    \
    (void)order;                                                                                                       \
    type *const place = ttg_unwrapped(pointer);                                                                        \
    const struct operation operation = {place, sizeof(type), __builtin_return_address(0)}

#define UPDATE(bits, type, name, builtin, result)                                                                      \
    TTK_API type __tsan_atomic##bits##_##name(type *pointer, type value, int order)                                    \
    {                                                                                                                  \
        BEGIN(type);                                                                                                   \
        const type old = __atomic_load_n(place, __ATOMIC_SEQ_CST);                                                     \
        see_update(operation, (type)(result), true);                                                                   \
        see_load(operation);                                                                                           \
        return (void)old, builtin(place, value, __ATOMIC_SEQ_CST);                                                     \
    }

#define OPERATIONS(bits, type)                                                                                         \
    TTK_API type __tsan_atomic##bits##_load(const type *pointer, int order)                                            \
    {                                                                                                                  \
        BEGIN(type);                                                                                                   \
        see_load(operation);                                                                                           \
        return __atomic_load_n(place, __ATOMIC_SEQ_CST);                                                               \
    }                                                                                                                  \
    TTK_API void __tsan_atomic##bits##_store(type *pointer, type value, int order)                                     \
    {                                                                                                                  \
        BEGIN(type);                                                                                                   \
        see_update(operation, value, false);                                                                           \
        __atomic_store_n(place, value, __ATOMIC_SEQ_CST);                                                              \
    }                                                                                                                  \
    UPDATE(bits, type, exchange, __atomic_exchange_n, value)                                                           \
    UPDATE(bits, type, fetch_add, __atomic_fetch_add, old + value)                                                     \
    UPDATE(bits, type, fetch_sub, __atomic_fetch_sub, old - value)                                                     \
    UPDATE(bits, type, fetch_and, __atomic_fetch_and, old &value)                                                      \
    UPDATE(bits, type, fetch_or, __atomic_fetch_or, old | value)                                                       \
    UPDATE(bits, type, fetch_xor, __atomic_fetch_xor, old ^ value)                                                     \
    UPDATE(bits, type, fetch_nand, __atomic_fetch_nand, ~(old & value))                                                \
    static bool replace##bits(struct operation operation, type *expected, type value)                                  \
    {                                                                                                                  \
        const type old = __atomic_load_n((type *)operation.pointer, __ATOMIC_SEQ_CST);                                 \
        see_update(operation, old == *expected ? value : old, true);                                                   \
        see_load(operation);                                                                                           \
        return __atomic_compare_exchange_n((type *)operation.pointer, expected, value, false, __ATOMIC_SEQ_CST,        \
                                           __ATOMIC_SEQ_CST);                                                          \
    }                                                                                                                  \
    TTK_API int __tsan_atomic##bits##_compare_exchange_strong(type *pointer, type *expected, type value, int order)    \
    {                                                                                                                  \
        BEGIN(type);                                                                                                   \
        return replace##bits(operation, expected, value);                                                              \
    }                                                                                                                  \
    TTK_API int __tsan_atomic##bits##_compare_exchange_weak(type *, type *, type, int)                                 \
        __attribute__((alias("__tsan_atomic" #bits "_compare_exchange_strong")));                                      \
    TTK_API type __tsan_atomic##bits##_compare_exchange_val(type *pointer, type expected, type value, int order)       \
    {                                                                                                                  \
        BEGIN(type);                                                                                                   \
        replace##bits(operation, &expected, value);                                                                    \
        return expected;                                                                                               \
    }

OPERATIONS(8, uint8_t)
OPERATIONS(16, uint16_t)
OPERATIONS(32, uint32_t)
OPERATIONS(64, uint64_t)

TTK_API void __tsan_atomic_thread_fence(int order) { (void)order, atomic_thread_fence(memory_order_seq_cst); }
TTK_API void __tsan_atomic_signal_fence(int order) { (void)order; }
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */
