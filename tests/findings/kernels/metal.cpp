// The same faults in tt-metal's spelling, behind templates, lambdas and the standard library.
#include <algorithm>
#include <atomic>
#include <new>
#include <vector>

#include "api/dataflow/dataflow_api.h"

#include "scenario.h"

static bool is_first(bool as_reader)
{
    return get_absolute_logical_x() + get_absolute_logical_y() == 0 &&
           get_arg_val<uint32_t>(ARG_IS_READER) == as_reader;
}

static auto tensor(uint32_t which)
{
    return TensorAccessor(TensorAccessorArgs<0>(), get_common_arg_val<uint32_t>(which), PAGE);
}

template <uint32_t cb>
static void drain(uint32_t pages)
{
    for (uint32_t page = 0; page < pages; page++) {
        cb_wait_front(cb, 1);
        noc_async_write_page(page, tensor(COMMON_OUT), get_read_ptr(cb));
        noc_async_write_barrier();
        cb_pop_front(cb, 1);
    }
}

template <uint32_t cb, typename Fill>
__attribute__((noinline)) static void fill_and_push(Fill fill)
{
    cb_reserve_back(cb, 1);
    fill(get_write_ptr(cb));
    cb_push_back(cb, 1); /* blame */
}

SCENARIO(read_in_a_lambda, "error noc-read-early checked", "before the push")
{
    const auto read = [](uint32_t address) {
        noc_async_read_page(0, tensor(COMMON_IN), address); /* party */
    };
    if (is_first(true))
        fill_and_push<CB_A>(read);
    else if (is_first(false))
        drain<CB_A>(1);
    noc_async_read_barrier();
}

SCENARIO(refilled_by_an_algorithm, "error noc-source-reused checked", "stores to")
{
    const uint32_t address = get_write_ptr(CB_SCRATCH);
    for (uint32_t page = 0; page < 2 && is_first(true); page++) {
        std::fill_n(reinterpret_cast<uint32_t *>(address), PAGE_WORDS, page); /* blame */
        noc_async_write_page(page, tensor(COMMON_OUT), address);              /* party */
    }
    noc_async_write_barrier();
}

SCENARIO(copied_by_an_algorithm, "error noc-read-early checked", "reads page 0")
{
    if (!is_first(true))
        return;
    auto *words = reinterpret_cast<uint32_t *>(get_write_ptr(CB_SCRATCH));
    noc_async_read_page(0, tensor(COMMON_IN), get_write_ptr(CB_SCRATCH));        /* party */
    std::copy_n(words, get_arg_val<uint32_t>(ARG_SCENARIO), words + PAGE_WORDS); /* blame */
    noc_async_read_barrier();
}

SCENARIO(assigned_as_a_structure, "error noc-read-early checked", "reads page 0")
{
    struct Row {
        uint16_t values[64];
    };
    if (!is_first(true))
        return;
    auto *rows = reinterpret_cast<Row *>(get_write_ptr(CB_SCRATCH));
    noc_async_read_page(0, tensor(COMMON_IN), get_write_ptr(CB_SCRATCH)); /* party */
    rows[16] = rows[1];                                                   /* blame */
    noc_async_read_barrier();
}

SCENARIO(page_past_a_generator, "error buffer-overrun checked", "reads page 28 of tensor in")
{
    const InterleavedAddrGenFast<true> in = {.bank_base_address = get_common_arg_val<uint32_t>(COMMON_IN),
                                             .page_size = PAGE,
                                             .data_format = DataFormat::Float16_b};
    noc_async_read_tile(28, in, get_write_ptr(CB_SCRATCH) + noc_index * PAGE); /* blame */
    noc_async_read_barrier();
}

SCENARIO(zeros_then_data, "clean checked", "")
{
    if (is_first(false))
        drain<CB_A>(1);
    if (!is_first(true))
        return;
    cb_reserve_back(CB_A, 1);
    noc_async_read_one_packet_set_state(get_noc_addr(MEM_ZEROS_BASE), MEM_ZEROS_SIZE);
    for (uint32_t offset = 0; offset < PAGE; offset += MEM_ZEROS_SIZE)
        noc_async_read_one_packet_with_state(MEM_ZEROS_BASE, get_write_ptr(CB_A) + offset);
    noc_async_read_barrier();
    for (uint32_t face = 0; face < 4; face++)
        std::fill_n(reinterpret_cast<volatile uint32_t *>(get_write_ptr(CB_A)) + face * 128, 8, 0x3F803F80);
    cb_push_back(CB_A, 1);
}

SCENARIO(vector_on_the_heap, "error heap-use", "of the heap")
{
    if (is_first(true)) {
        std::vector<uint32_t> pages(get_arg_val<uint32_t>(ARG_SCENARIO)); /* blame */
        ttk_print(reinterpret_cast<const char *>(pages.data()), 0);
    }
}

SCENARIO(objects_in_place, "clean", "")
{
    if (!is_first(true))
        return;
    auto *counter = new (reinterpret_cast<void *>(get_write_ptr(CB_SCRATCH))) std::atomic<uint32_t>(3);
    uint32_t expected = 5;
    if (counter->fetch_add(2) != 3 || !counter->compare_exchange_strong(expected, 8) || counter->load() != 8)
        ttk_assert_failed("the counter");
}

SCENARIO(float_saturates, "clean clang", "")
{
    const float one = get_arg_val<uint32_t>(ARG_SCENARIO) != 0;
    if (int32_t(3e9F * one) != INT32_MAX || uint32_t(-5 * one) != 0 || uint32_t(5e9F * one) != UINT32_MAX)
        ttk_assert_failed("the conversions");
}

// CB_B and then CB_SCRATCH, which lies behind it.
static volatile uint32_t *two_buffers()
{
    noc_async_read_page(0, tensor(COMMON_IN), get_write_ptr(CB_SCRATCH));
    noc_async_read_barrier();
    return reinterpret_cast<volatile uint32_t *>(get_write_ptr(CB_B));
}

SCENARIO(scatter_into_the_next_buffer, "error buffer-overrun checked clang", "writes byte 4400 of it. That lies behind")
{
    if (!is_first(true))
        return;
    volatile uint32_t *words = two_buffers();
    for (uint32_t i = 0; i < get_arg_val<uint32_t>(ARG_SCENARIO); i++)
        words[i % 12 * 100] = i; /* blame */
}

SCENARIO(gather_from_the_buffer_before, "error buffer-overrun checked clang", "That lies before it, in CB 1")
{
    if (!is_first(true))
        return;
    two_buffers();
    auto *words = reinterpret_cast<volatile uint32_t *>(get_write_ptr(CB_SCRATCH));
    for (uint32_t i = 0; i < get_arg_val<uint32_t>(ARG_SCENARIO); i++)
        (void)+words[int32_t(i * 37 % 64) ^ -int32_t(i % 4 == 3)]; /* blame */
}

SCENARIO(one_index_into_the_next_buffer, "warning buffer-overrun checked clang", "reads byte 4100 of it")
{
    if (is_first(true))
        (void)+two_buffers()[1024 + get_arg_val<uint32_t>(ARG_IS_READER)]; /* blame */
}

SCENARIO(one_index_for_each_page, "error buffer-overrun checked clang", "writes byte 4112 of it")
{
    if (!is_first(true))
        return;
    two_buffers();
    for (uint32_t page = 0; page <= get_arg_val<uint32_t>(ARG_IS_READER); page++) {
        cb_reserve_back(CB_B, 1);
        reinterpret_cast<volatile uint32_t *>(get_write_ptr(CB_B))[4 + page * PAGE_WORDS] = 0; /* blame */
        cb_push_back(CB_B, 1);
    }
}

SCENARIO(address_walks_into_the_next_buffer, "warning buffer-overrun checked", "writes byte 4100 of it")
{
    if (!is_first(true))
        return;
    const uintptr_t start = reinterpret_cast<uintptr_t>(two_buffers());
    for (uint32_t i = 0; i < 50 * get_arg_val<uint32_t>(ARG_IS_READER); i++)
        *reinterpret_cast<volatile uint32_t *>(uint32_t(start + i * 100)) = i; /* blame */
}

SCENARIO(unsigned_step_is_noted, "note unsupported checked clang", "Give the step a signed type")
{
    if (is_first(true))
        (void)+(two_buffers() + 1025)[-get_arg_val<uint32_t>(ARG_IS_READER)]; /* blame */
}

SCENARIO(memset_into_a_part_of_the_next_buffer, "error buffer-overrun checked", "past the end of CB 1")
{
    if (is_first(true))
        memset(const_cast<uint32_t *>(two_buffers()), 0, 2 * PAGE + 64); /* blame */
}

__attribute__((noinline)) static void clear_words(volatile uint32_t *words, uint32_t count)
{
    while (count-- > 0)
        *words++ = 0;
}

SCENARIO(one_function_for_two_buffers, "clean checked", "")
{
    if (!is_first(true))
        return;
    volatile uint32_t *first = two_buffers(), *second = first + 2 * PAGE_WORDS;
    clear_words(first, 2 * PAGE_WORDS);
    clear_words(second, 5);
    clear_words(first, 4 * PAGE_WORDS);
    memset(const_cast<uint32_t *>(first), 0, 4 * PAGE);
}

SCENARIO(one_line_for_two_buffers, "clean checked", "")
{
    if (!is_first(true))
        return;
    volatile uint32_t *first = two_buffers(),
                      *second = reinterpret_cast<volatile uint32_t *>(get_write_ptr(CB_SCRATCH));
    const uint32_t count = 2 * PAGE_WORDS * get_arg_val<uint32_t>(ARG_IS_READER);
    for (uint32_t i = 0; i < count; i++)
        (i % 3 ? first : second)[i] = i;
    for (uint32_t i = 0; i < 2 * count; i++)
        first[i] = 0;
    for (uint32_t i = 1; i < count; i++)
        (first + count)[-int32_t(i)] = 1;
}

SCENARIO(gather_far_behind_the_buffers, "error buffer-overrun checked clang", "That lies behind it. Bound")
{
    if (!is_first(true))
        return;
    volatile uint32_t *words = two_buffers();
    for (uint32_t i = 0; i < get_arg_val<uint32_t>(ARG_SCENARIO); i++)
        (void)+words[i % 2 * 40000]; /* blame */
}

static void read_rows(volatile uint32_t *table, uint32_t last_row)
{
    for (uint32_t turn = 0; turn < 3 * get_arg_val<uint32_t>(ARG_IS_READER); turn++) {
        volatile uint32_t *row = table + 32 * (turn < 2 ? 1 - turn : last_row);
        for (uint32_t column = 0; column < 8 * get_arg_val<uint32_t>(ARG_IS_READER); column++)
            (void)+row[column]; /* blame */
    }
}

SCENARIO(row_in_the_next_buffer, "warning buffer-overrun checked clang", "reads byte 4480 of it")
{
    if (is_first(true))
        read_rows(two_buffers(), 35);
}

SCENARIO(two_buffers_joined_row_by_row, "clean checked", "")
{
    if (!is_first(true))
        return;
    volatile uint32_t *parts[] = {two_buffers(), reinterpret_cast<volatile uint32_t *>(get_write_ptr(CB_SCRATCH))};
    for (volatile uint32_t *part : parts)
        memset(const_cast<uint32_t *>(part), 0, 2 * PAGE);
    auto *joined = reinterpret_cast<volatile uint32_t *>(get_write_ptr(CB_A));
    const uint32_t width = 32 * get_arg_val<uint32_t>(ARG_IS_READER);
    for (uint32_t turn = 0; turn < 4 * width; turn++) {
        const uint32_t row = turn % 64, part = turn < 64 ? row / 32 : row % 2; // one behind the other, then interleaved
        volatile uint32_t *to = joined + row * width, *from = parts[part] + (turn < 64 ? row % 32 : row / 2) * width;
        for (uint32_t column = 0; column < width; column++)
            to[column] = from[column];
    }
}

SCENARIO(copies_walk_into_the_next_buffer, "warning buffer-overrun checked", "writes byte 4096 of it")
{
    if (!is_first(true))
        return;
    auto *rows = const_cast<uint32_t *>(two_buffers());
    for (uint32_t row = 0; row <= 64 * get_arg_val<uint32_t>(ARG_IS_READER); row++)
        memcpy(rows + 16 * row, rows + 1100, 64); /* blame */
}

SCENARIO(unaligned_in_a_private_array, "error unaligned-access checked clang", "loads 4 bytes of a local variable")
{
    uint8_t bytes[24];
    for (uint32_t i = 0; i < sizeof bytes; i++)
        bytes[i] = uint8_t(get_arg_val<uint32_t>(ARG_SCENARIO) + i);
    get_semaphore(*reinterpret_cast<uint32_t *>(bytes + get_arg_val<uint32_t>(ARG_IS_READER))); /* blame */
}

__attribute__((noinline)) static void put_word(void *bytes) { *static_cast<volatile uint32_t *>(bytes) = 1; }

SCENARIO(small_globals_that_the_host_packs_closely, "clean checked", "")
{
    static uint8_t first[5], second[5], third[5];
    put_word(first), put_word(second), put_word(third);
}

SCENARIO(assembly_and_wrapping, "clean", "")
{
    if (!is_first(true))
        return;
    auto *words = reinterpret_cast<uint32_t *>(get_write_ptr(CB_SCRATCH)), *last = words + 63;
    const uint32_t step = -get_arg_val<uint32_t>(ARG_IS_READER);
    for (uint32_t i = 0; i < 64; i++, last += step)
        *last = i;
    uint32_t first = words[0];
#ifdef __x86_64__
    asm volatile("sw %2, %1; lw %0, %1; and %0, %0, %0" : "=&r"(first), "+m"(words[64]) : "r"(words[0]));
#endif
    asm volatile("nop; fence" ::: "memory");
    if (first != 63)
        ttk_assert_failed("the first word");
}

SCENARIO(large_standard_array, "warning stack-overflow checked", "offsets takes 2560 of them")
{
    std::array<uint32_t, 640> offsets;
    for (uint32_t &offset : offsets)
        offset = get_arg_val<uint32_t>(ARG_IS_READER);
    ttk_print(reinterpret_cast<const char *>(offsets.data()), 0);
}
