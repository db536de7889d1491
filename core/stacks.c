#include "core/stacks.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "proto/shared/segments.h"

enum { STRIDE = 2 * TTG_STACK_BYTES };

static _Atomic uintptr_t taken_bytes;

int ttg_stack_create(void **stack)
{
    char *guard = (char *)(TTG_STACK_SPACE + atomic_fetch_add(&taken_bytes, STRIDE));
    *stack = guard + TTG_STACK_BYTES;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_FIXED_NOREPLACE;
    return mmap(guard, STRIDE, PROT_NONE, flags, -1, 0) == MAP_FAILED ||
                   mprotect(*stack, TTG_STACK_BYTES, PROT_READ | PROT_WRITE) < 0
               ? errno
               : 0;
}

bool ttg_in_stacks(uintptr_t address)
{
    const uintptr_t offset = address - TTG_STACK_SPACE;
    return offset < atomic_load_explicit(&taken_bytes, memory_order_relaxed) && offset % STRIDE >= TTG_STACK_BYTES;
}
