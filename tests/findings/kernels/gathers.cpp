// Addresses that are sums of a buffer's pointer and a loaded value. CB_B is the table and CB_SCRATCH lies behind it.
// The thread holds both, and has written them.
#include <cstring>
#include <utility>

#include "api/dataflow/dataflow_api.h"

#include "scenario.h"

enum { TABLE_WORDS = 2 * PAGE_WORDS, ROW = 64, TABLE_ROWS = 2 * PAGE / ROW };

struct Tables {
    uint32_t first, second, count;
    volatile uint32_t *indices;
};

static uint32_t *pointer_to(uint32_t address) { return reinterpret_cast<uint32_t *>(address); }
static volatile uint32_t *words_at(uint32_t address) { return pointer_to(address); }
static uint64_t output_row(uint32_t row) { return get_noc_addr(get_write_ptr(CB_THREE) + ROW * row); }

static uint32_t held(uint32_t cb)
{
    cb_reserve_back(cb, 2);
    memset(pointer_to(get_write_ptr(cb)), 0, 2 * PAGE);
    return get_write_ptr(cb);
}

// One reader has eight small indices, but for one.
static Tables tables_with(uint32_t place, uint32_t index)
{
    if (get_absolute_logical_x() + get_absolute_logical_y() > 0 || !get_arg_val<uint32_t>(ARG_IS_READER))
        return {};
    const Tables tables = {held(CB_B), held(CB_SCRATCH), 8, words_at(get_write_ptr(CB_A))};
    for (uint32_t i = 0; i < tables.count; i++)
        tables.indices[i] = i == place ? index : i * 5 % 13 + 1;
    return tables;
}

static void gather_words(Tables tables)
{
    for (uint32_t i = 0; i < tables.count; i++)
        (void)+*words_at(tables.first + 4 * tables.indices[i]); /* blame */
}

SCENARIO(word_in_the_next_buffer, "warning buffer-overrun checked alone clang", "reads byte 4400 of it")
{
    gather_words(tables_with(5, 1100));
}

SCENARIO(first_word_in_the_next_buffer, "warning buffer-overrun checked alone clang", "reads byte 4400 of it")
{
    gather_words(tables_with(0, 1100));
}

SCENARIO(word_just_behind_the_table, "warning buffer-overrun checked alone clang", "reads byte 4096 of it")
{
    gather_words(tables_with(7, TABLE_WORDS));
}

SCENARIO(last_word_of_the_table, "clean", "") { gather_words(tables_with(5, TABLE_WORDS - 1)); }

SCENARIO(scatter_from_an_offset, "warning buffer-overrun checked alone clang", "writes byte 4200 of it")
{
    const Tables tables = tables_with(6, 500);
    for (uint32_t i = 0; i < tables.count; i++)
        *words_at(tables.first + 200 + 8 * tables.indices[i]) = i; /* blame */
}

SCENARIO(row_copied_from_the_next_buffer, "warning buffer-overrun checked alone clang", "reads byte 4480 of it")
{
    const Tables tables = tables_with(3, 70);
    uint32_t row[ROW / 4];
    for (uint32_t i = 0; i < tables.count; i++)
        memcpy(row, pointer_to(tables.first + ROW * tables.indices[i]), sizeof row); /* blame */
}

SCENARIO(row_sent_from_the_next_buffer, "warning buffer-overrun checked alone clang", "sends byte 4480 of it")
{
    const Tables tables = tables_with(3, 70);
    for (uint32_t i = 0; i < tables.count; i++)
        noc_async_write(tables.first + ROW * tables.indices[i], output_row(i), ROW); /* blame */
    noc_async_write_barrier();
}

SCENARIO(table_chosen_by_a_comparison, "clean", "")
{
    const Tables tables = tables_with(5, 1100);
    for (uint32_t i = 0; i < tables.count; i++) {
        const uint32_t index = tables.indices[i];
        (void)+*words_at((index < TABLE_WORDS ? tables.first : tables.second) + 4 * (index % TABLE_WORDS));
    }
}

SCENARIO(table_chosen_from_a_list, "clean", "")
{
    const Tables tables = tables_with(5, 70);
    const uint32_t starts[] = {tables.first, tables.second};
    for (uint32_t i = 0; i < tables.count; i++) {
        const uint32_t index = tables.indices[i];
        noc_async_write(starts[index / TABLE_ROWS] + ROW * (index % TABLE_ROWS), output_row(i), ROW);
    }
    noc_async_write_barrier();
}

SCENARIO(list_of_whole_addresses, "clean", "")
{
    const Tables tables = tables_with(6, 1100);
    for (uint32_t i = 0; i < tables.count; i++)
        tables.indices[i] = tables.first + 4 * tables.indices[i];
    for (uint32_t i = 0; i < tables.count; i++)
        (void)+*words_at(tables.indices[i]);
}

SCENARIO(one_line_for_each_table_in_turn, "clean", "")
{
    Tables tables = tables_with(0, 0);
    for (volatile uint32_t turn = 0; turn < 4; turn = turn + 1, std::swap(tables.first, tables.second))
        for (uint32_t i = 0; i < tables.count; i++)
            (void)+*words_at(tables.first + 4 * tables.indices[i]);
}

SCENARIO(indices_of_a_larger_table, "clean", "")
{
    const Tables tables = tables_with(5, 1000);
    for (uint32_t i = 0; i < tables.count; i++)
        tables.indices[i] += TABLE_WORDS;
    for (uint32_t i = 0; i < tables.count; i++)
        (void)+*words_at(tables.second + 4 * (tables.indices[i] - TABLE_WORDS));
}

SCENARIO(count_through_both_tables, "clean", "")
{
    const Tables tables = tables_with(0, 0);
    for (volatile uint32_t i = 0; i < 2 * TABLE_WORDS && tables.count; i = i + 1)
        *words_at(tables.first + 4 * i) = 1;
}
