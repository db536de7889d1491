/* Where the chip's C library differs from the host's: it has no heap, and converts floats to integers in software. */
#include <inttypes.h>
#include <math.h>

#include "core/thread.h"

static _Noreturn void refuse_heap(struct ttg_thread *thread, size_t bytes)
{
    ttg_fault(thread, ttg_here(thread, TTG_HEAP_USE), "{0} asks for %zu bytes of the heap, and a kernel has none.",
              bytes);
}

/* The linker sends a kernel's calls here: those of malloc and its kin, and of each operator new.
 * NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define LIKE_MALLOC(name) TTK_API void *__wrap_##name(size_t) __attribute__((alias("__wrap_malloc")))

TTK_API void *__wrap_malloc(size_t bytes) { refuse_heap(TTG_ENTER(), bytes); }
TTK_API void *__wrap_calloc(size_t count, size_t bytes) { refuse_heap(TTG_ENTER(), count * bytes); }
TTK_API void *__wrap_realloc(void *old, size_t bytes) { (void)old, refuse_heap(TTG_ENTER(), bytes); }
TTK_API void *__wrap_aligned_alloc(void *, size_t) __attribute__((alias("__wrap_realloc")));
LIKE_MALLOC(_Znwm);
LIKE_MALLOC(_Znam);
LIKE_MALLOC(_ZnwmRKSt9nothrow_t);
LIKE_MALLOC(_ZnamRKSt9nothrow_t);
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

/* These two are UndefinedBehaviorSanitizer's. */
struct type {
    uint16_t kind;
    uint16_t size; /* a float's bits; of an integer, twice their logarithm, and 1 if it is signed */
};

struct conversion {
    const char *file;
    uint32_t line, column;
    const struct type *from, *to;
};

static uint64_t saturate(double value, uint32_t bits, bool is_signed)
{
    const uint64_t most = UINT64_MAX >> (64 - bits + is_signed), least = is_signed ? ~most : 0;
    if (isnan(value))
        return signbit(value) ? least : most;
    if (value >= (double)most)
        return most;
    return value <= (double)(int64_t)least ? least : value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static double float_of(const struct type *type, const void *given)
{
    union {
        uintptr_t bits;
        float narrow;
        double wide;
    } value = {(uintptr_t)given};
    return type->size == 32 ? value.narrow : value.wide;
}

TTK_API void ttk_float_out_of_range(const void *described, const void *given, bool saturates, const void *place)
{
    struct ttg_thread *thread = ttg_self;
    const struct conversion *conversion = described;
    const uint32_t bits = 1U << conversion->to->size / 2;
    if (thread->launch->stock || bits > 64 || (conversion->from->size != 32 && conversion->from->size != 64))
        return;
    const double value = float_of(conversion->from, given);
    const bool is_signed = conversion->to->size % 2;
    /* For a narrow type, the chip converts to 32 bits and drops the upper ones. */
    const uint64_t kept = saturate(value, bits < 32 ? 32 : bits, is_signed) << (64 - bits);
    const uint64_t on_chip = is_signed ? (uint64_t)((int64_t)kept >> (64 - bits)) : kept >> (64 - bits);
    if (saturates && on_chip == (isnan(value) ? 0 : saturate(value, bits, is_signed)))
        return;
    const bool negative = is_signed && (int64_t)on_chip < 0;
    ttg_report(thread, TTG_WARNING,
               (struct ttg_blame){TTG_FLOAT_OUT_OF_RANGE, (uint32_t)((uintptr_t)place - thread->module), 0},
               "{0} converts %g to %s integer of %u bits, which cannot hold it. The chip gives %s%" PRIu64
               ", and the host may not.",
               value, is_signed ? "a signed" : "an unsigned", bits, negative ? "-" : "", negative ? -on_chip : on_chip);
}
