/* What a RISC-V processor does otherwise than the host, and the two data movers of a core among themselves. */
#include <stdlib.h>

#include "movers.h"

/* The compiler cannot know these. */
static uint32_t opaque(uint32_t value) { return value + core() - core(); }
static float opaque_float(float value) { return value + (float)opaque(0); }

SCENARIO(atomic_flag, "clean ordering", "")
{
    uint32_t *flag = l1_pointer(get_write_ptr(CB_THREE));
    if (reader(0)) {
        __atomic_store_n(flag, 0, __ATOMIC_RELAXED);
        noc_semaphore_set(get_semaphore(0), 1);
        loaded_scratch();
        __atomic_store_n(flag, 7, __ATOMIC_RELEASE);
    } else if (writer(0)) {
        noc_semaphore_wait(get_semaphore(0), 1);
        while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) != 7)
            continue;
        store_page(scratch(), 0);
    }
}

SCENARIO(atomic_flag_too_soon, "error noc-read-early race", "")
{
    uint32_t *flag = l1_pointer(get_semaphore(0));
    if (reader(0)) {
        noc_async_read(in(0), scratch(), PAGE); /* party */
        __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
        noc_async_read_barrier();
    } else if (writer(0)) {
        while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) == 0)
            invalidate_l1_cache();
        store_page(scratch(), 0); /* party */
    }
}

SCENARIO(atomic_lock_and_counter, "clean ordering", "")
{
    uint32_t *lock = l1_pointer(get_semaphore(0)), *arrived = l1_pointer(get_semaphore(1));
    volatile uint32_t *total = words_at(get_semaphore(2) + 4);
    for (uint32_t round = 0; round < 20; round++) {
        while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE))
            continue;
        *total += 1;
        __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
    }
    if (__atomic_fetch_add(arrived, 1, __ATOMIC_ACQ_REL) == 1)
        ASSERT(*total == 40);
}

SCENARIO(atomic_results, "clean", "")
{
    if (!reader(0))
        return;
    uint16_t *half = l1_pointer(scratch() + 2), expected = 5;
    __atomic_store_n(half, 12, __ATOMIC_SEQ_CST);
    ASSERT(__atomic_fetch_and(half, 6, __ATOMIC_SEQ_CST) == 12 && __atomic_or_fetch(half, 3, __ATOMIC_SEQ_CST) == 7);
    ASSERT(!__atomic_compare_exchange_n(half, &expected, 9, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) &&
           expected == 7);
    ASSERT(__atomic_compare_exchange_n(half, &expected, 9, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && *half == 9);
}

/* So many steps leave the host's 47 bits of address too. */
SCENARIO(unsigned_step_backwards, "clean", "")
{
    if (!reader(0))
        return;
    const uint32_t step = opaque(-1U), count = 4 * PAGE_WORDS;
    volatile uint32_t *words = words_at(get_write_ptr(CB_A)), *from = words + count - 1;
    for (uint32_t i = 0; i < count; i++, from += step)
        *from = i;
    ASSERT(words[0] == count - 1 && words[count - 1] == 0);
    volatile uint64_t *pairs = (volatile uint64_t *)words + 1;
    for (uint32_t i = 0; i < 9000; i++)
        pairs += opaque(i % 2 ? 1 : step), pairs += step, pairs += 1;
    ASSERT(*pairs == ((uint64_t)(count - 4) << 32 | (count - 3)));
}

/* An unchecked kernel calls the host's memcpy, which in a sanitized worker refuses such a pointer. */
SCENARIO(unsigned_step_into_memcpy, "clean checked", "")
{
    if (!reader(0))
        return;
    uint32_t *words = l1_pointer(scratch()), copy[2];
    words[1] = 5, words[2] = 6;
    memcpy(copy, words + 2 + opaque(-1U), opaque(8));
    ASSERT(copy[0] == 5 && copy[1] == 6);
}

SCENARIO(unsigned_step_into_a_pending_read, "error noc-read-early checked", "")
{
    if (reader(0)) {
        noc_async_read(in(0), scratch(), PAGE);      /* party */
        words_at(scratch() + PAGE)[opaque(-1U)] = 0; /* blame */
        noc_async_read_barrier();
    }
}

#ifdef __x86_64__
SCENARIO(unsigned_step_in_a_local_and_a_global, "clean", "")
{
    static volatile uint32_t table[4] = {5, 6, 7, 8};
    volatile uint32_t values[4] = {0}, *to = values + 3, *from = table + 3;
    if (!reader(0))
        return;
    for (uint32_t i = 0; i < 4; i++, to += opaque(-1U), from += opaque(-1U))
        *to = *from;
    ASSERT(values[0] == 5 && values[3] == 8 && *words_at(opaque((uint32_t)(uintptr_t)&values[1])) == 6);
    for (uint32_t i = 0; i < 9000; i++)
        to += opaque(-1U), to += 1;
    ASSERT(to[3] == 7);
}

static uint32_t load_word(uint32_t address)
{
    uint32_t value;
    __asm__ volatile("lw %0, 0(%1)\n\tand x0, x0, %0" : "=r"(value) : "r"(address) : "memory");
    return value;
}
#else
static uint32_t load_word(uint32_t address) { return *words_at(address); }
#endif

SCENARIO(assembly, "clean ordering", "")
{
    if (reader(0)) {
        const float kept = opaque_float(1.5F);
#ifdef __x86_64__
        int32_t wide, narrow;
        __asm__ volatile("sw %3, 0(%2); sh %3, 4(%2); sb zero, 6(%2); sb %3, 7(%2); lh %0, 4(%2); lbu %1, 7(%2)"
                         : "=&r"(wide), "=&r"(narrow)
                         : "r"(l1_pointer(scratch())), "r"(0x123480F0)
                         : "memory");
        ASSERT(wide == -0x7F10 && narrow == 0xF0 && load_word(scratch() + 4) == 0xF00080F0);
#endif
        *words_at(scratch()) = 0x123480F0;
        __asm__ volatile("nop; fence; fence rw, rw" ::: "memory");
        ASSERT(kept == 1.5F);
        noc_semaphore_set(get_semaphore(0), 1);
    } else if (writer(0)) {
        while (load_word(get_semaphore(0)) == 0)
            continue;
        ASSERT(load_word(scratch()) == 0x123480F0);
    }
}

SCENARIO(assembly_load_too_soon, "error noc-read-early checked", "")
{
    if (reader(0)) {
        noc_async_read(in(0), scratch(), PAGE); /* party */
        load_word(scratch());
        noc_async_read_barrier();
    }
}

SCENARIO(signed_sum_wraps, "clean", "")
{
    const int32_t most = (int32_t)opaque(INT32_MAX);
    ASSERT(most + 1 < most);
}

SCENARIO(float_in_range, "clean", "")
{
    ASSERT((uint32_t)opaque_float(-0.5F) == 0 && (int32_t)opaque_float(-2147483648.0F) == INT32_MIN);
}

SCENARIO(float_beyond_a_byte, "warning float-out-of-range",
         "300 to an unsigned integer of 8 bits, which cannot hold "
         "it. The chip gives 44,")
{
    if (reader(0))
        *words_at(scratch()) = (uint8_t)opaque_float(300); /* blame */
}

SCENARIO(not_a_number_to_integer, "warning float-out-of-range", "The chip gives 2147483647,")
{
    if (reader(0))
        *words_at(scratch()) = (uint32_t)(int32_t)opaque_float(__builtin_nanf("")); /* blame */
}

SCENARIO(unaligned_word, "error unaligned-access checked", "loads 4 bytes at L1 address")
{
    if (reader(0))
        ASSERT(*words_at(loaded_scratch() + opaque(2)) != 0); /* blame */
}

SCENARIO(unaligned_half, "error unaligned-access checked", "1 past a multiple of 2")
{
    if (reader(0))
        *(volatile uint16_t *)l1_pointer(scratch() + opaque(5)) = 0; /* blame */
}

__attribute__((noinline)) static void put_word(uint8_t *bytes, uint32_t offset)
{
    *(volatile uint32_t *)(bytes + offset) = 1; /* blame */
}

SCENARIO(unaligned_in_a_local, "error unaligned-access checked", "stores 4 bytes of a local variable, at 2 past")
{
    uint8_t bytes[32];
    put_word(bytes, opaque(6));
}

SCENARIO(unaligned_in_a_global, "error unaligned-access checked", "loads 2 bytes of a global variable, at 1 past")
{
    static uint8_t bytes[32];
    put_word(bytes, 0);
    ASSERT(*(volatile uint16_t *)(bytes + opaque(9)) == 0); /* blame */
}

SCENARIO(aligned_in_a_local, "clean", "")
{
    uint8_t bytes[21];
    put_word(bytes, opaque(8));
    memcpy(bytes + opaque(1), &(uint32_t){0}, sizeof(uint32_t));
}

SCENARIO(unaligned_on_purpose, "clean", "")
{
    struct __attribute__((packed)) record {
        uint8_t tag;
        uint32_t value;
    };
    if (!reader(0))
        return;
    uint32_t value;
    memcpy(&value, l1_pointer(loaded_scratch() + opaque(2)), sizeof value);
    ((struct record *)l1_pointer(scratch()))[opaque(1)].value = value;
    *(volatile uint64_t *)l1_pointer(scratch() + opaque(20)) = value;
}

SCENARIO(heap, "error heap-use", "asks for 24 bytes")
{
    if (reader(0))
        DPRINTF("%p", calloc(opaque(6), 4)); /* blame */
}

SCENARIO(reads_on_the_readers_noc, "error noc-shared", "reads over NoC 0, which is not its kernel's own, and RISCV_1")
{
    if (reader(0)) {
        noc_async_read(in(0), scratch(), PAGE); /* party */
        noc_async_read_barrier();
    } else if (writer(0)) {
        noc_async_read_on(at(1, get_common_arg_val(COMMON_SHARDS)), scratch() + PAGE, PAGE, 0); /* blame */
        noc_async_read_barrier_on(0);
    }
}

SCENARIO(signals_on_the_writers_noc, "error noc-shared", "is not set up")
{
    if (reader(0)) {
        noc_semaphore_inc_on(at(1, get_semaphore(0)), 1, 1); /* blame */
        noc_async_atomic_barrier_on(1);
    } else if (writer(0)) {
        loaded_scratch();
    }
}

SCENARIO(one_kernel_on_both_nocs, "clean", "")
{
    if (reader(0)) {
        noc_async_write_on(loaded_scratch(), at(2, scratch()), PAGE, 1);
        noc_async_write_barrier_on(1);
    } else if (writer(1)) {
        loaded_scratch();
    }
}

SCENARIO(one_noc_for_both, "error noc-shared one_noc cores=4", "which both kernels were given")
{
    noc_async_read(in(0), scratch() + PAGE * get_arg_val(ARG_IS_READER), PAGE); /* blame */
    noc_async_read_barrier();
}

SCENARIO(one_noc_for_a_reader_and_a_writer, "warning noc-shared one_noc", "no request of the same kind")
{
    if (reader(0))
        produce(CB_A, 2);
    else if (writer(0))
        consume(CB_A, 2);
}

SCENARIO(one_noc_in_the_dynamic_mode, "clean one_noc dynamic_noc", "")
{
    noc_async_read(in(0), scratch() + PAGE * get_arg_val(ARG_IS_READER), PAGE);
    noc_async_read_barrier();
}

/* Wormhole's firmware leaves a reader 2,416 bytes, and Blackhole's 5,104. */
__attribute__((noinline)) static void fill_table(void)
{
    uint32_t table[640];
    for (uint32_t i = 0; i < 640; i++)
        table[i] = get_arg_val(0) + i;
    ASSERT(table[opaque(5)] != 0);
}

SCENARIO(locals_beside_the_firmware, "warning stack-overflow checked", "table takes 2560 of them") { fill_table(); }
SCENARIO(locals_on_a_larger_chip, "clean blackhole", "") { fill_table(); }

__attribute__((noinline)) static void count_up(volatile uint32_t *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        values[i] = i;
}

__attribute__((noinline)) static void fill_variable_array(uint32_t count)
{
    volatile uint32_t values[count];
    for (uint32_t i = 0; i < count; i++)
        values[i] = i;
    ASSERT(values[opaque(5)] == 5);
}

SCENARIO(variable_array, "warning stack-overflow checked", "an array of variable length takes 25")
{
    fill_variable_array(opaque(640));
}

SCENARIO(stack_allocation_beside_an_array, "warning stack-overflow checked", "an array of variable length takes 16")
{
    uint32_t fixed[300];
    count_up(fixed, 300);
    count_up(__builtin_alloca(opaque(1600)), 400); /* blame */
}

SCENARIO(variable_arrays_in_turn, "clean", "")
{
    fill_variable_array(opaque(400));
    fill_variable_array(opaque(500));
}

SCENARIO(pointers_have_32_bits, "clean", "")
{
    volatile uint32_t *pointers[400];
    for (uint32_t i = 0; i < 400; i++)
        pointers[i] = words_at(get_semaphore(i % 2));
    ASSERT(*pointers[opaque(5)] == 0);
}
