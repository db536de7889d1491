/* Buffers that the client has placed itself, and of which the daemon has only notes. */
#include <string.h>

#include "chip/format.h"
#include "chip/pages.h"
#include "client/lib/adopting.h"
#include "client/lib/program.h"
#include "proto/maxima.h"
#include "tests/support/support.h"

enum { PAGE = 2048, BANKS = 12, DRAM = 0x100000, L1 = 0x100010, CB = 0x40000 };

static struct ttgrid_device *device;

static void set_up(void) { device = test_device(NULL, "2x1"); }
TestSuite(adopted, .init = set_up);

/* A row of bfloat16 tiles. */
static Ttg__Notes__Note *tiles(const char *name, enum ttg_memory memory, uint32_t address, uint32_t count)
{
    Ttg__Buffer *buffer = test_alloc(sizeof *buffer);
    *buffer = (Ttg__Buffer)TTG__BUFFER__INIT;
    buffer->name = (char *)name;
    buffer->memory = memory;
    buffer->address = address;
    buffer->page_bytes = PAGE;
    buffer->pages_high = 1;
    buffer->pages_wide = count;
    buffer->format = TTGRID_BFLOAT16;
    buffer->tiled = true;
    buffer->n_shape = 2;
    buffer->shape = memcpy(test_alloc(2 * sizeof(uint32_t)), (uint32_t[]){32, 32 * count}, 2 * sizeof(uint32_t));
    Ttg__Notes__Note *note = test_alloc(sizeof *note);
    *note = (Ttg__Notes__Note)TTG__NOTES__NOTE__INIT;
    note->buffer = buffer;
    return note;
}

static Ttg__Notes__Note *listed(Ttg__Notes__Note *note, const uint32_t *banks, size_t bank_count, const uint32_t *pages,
                                size_t slots)
{
    note->buffer->cores = (uint32_t *)banks;
    note->buffer->n_cores = bank_count;
    note->buffer->page_in_slot = (uint32_t *)pages;
    note->buffer->n_page_in_slot = slots;
    return note;
}

static enum ttgrid_status adopt(Ttg__Notes__Note *note)
{
    Ttg__Notes notes = TTG__NOTES__INIT;
    notes.added = &note;
    notes.n_added = 1;
    notes.complete = true;
    return ttg_device_send_notes(device, &notes);
}

static void tell(bool gone, bool dram, uint32_t bank, uint32_t address)
{
    Ttg__Notes__Place place = TTG__NOTES__PLACE__INIT, *places[] = {&place};
    place.dram = dram;
    place.bank = bank;
    place.address = address;
    Ttg__Notes notes = TTG__NOTES__INIT;
    notes.gone = notes.written = places;
    notes.n_gone = gone;
    notes.n_written = !gone;
    notes.complete = true;
    ASSERT_OK(ttg_device_send_notes(device, &notes));
}

static uint32_t word_at(struct ttgrid_place place)
{
    uint32_t word;
    ASSERT_OK(ttgrid_device_read(device, &place, &word, sizeof word));
    return word;
}

/* The body has `data`, an interleaved accessor for DRAM, and `page`, whose words are 7 unless it is `junk`. */
static struct ttgrid_program *writer(const char *body, bool junk, bool stock)
{
    struct ttgrid_program *program = test_program();
    const char *text = test_format("#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void) {\n"
                                   "const struct TensorAccessor data = TensorAccessor(0, %d, %d); (void)data;\n"
                                   "const uint32_t page = get_write_ptr(0);\n"
                                   "for (int i = 0; i < %d; i++) ((uint32_t *)l1_pointer(page))[i] = 7;\n"
                                   "%s\nnoc_async_full_barrier(); }",
                                   DRAM, PAGE, junk ? 1 : PAGE / 4, body);
    struct ttgrid_kernel *kernel = test_kernel(program, "writer.c", TTGRID_WRITER, CORES(0, 0, 0, 0), text);
    ttgrid_kernel_add_compile_args(kernel, ARGS(2));
    if (stock)
        ttg_kernel_mark_stock(kernel);
    ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), PAGE, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, PAGE);
    ASSERT_OK(ttgrid_program_place_cb(program, CB, false));
    ttgrid_program_use_raw_memory(program);
    return program;
}

static struct ttgrid_result *run(const char *body) { return test_run(device, writer(body, false, false), NULL); }

static const char *pages(uint32_t first, uint32_t end)
{
    return test_format("for (uint32_t i = %u; i < %u; i++) noc_async_write_page(i, &data, page);", first, end);
}

static const char *slot(bool dram, uint32_t bank, uint32_t address, uint32_t bytes)
{
    return test_format("noc_async_write(page, get_noc_addr_from_bank_id(%d, %u, %u), %u);", dram, bank, address, bytes);
}

static void assert_says(struct ttgrid_result *result, const char *code, const char *text)
{
    const char *message = ttgrid_finding_message(test_finding(result, code));
    cr_assert(strstr(message, text), "%s", message);
}

Test(page_tables, each_page_lies_in_its_slot_and_no_other_slot_has_one)
{
    struct test_rng rng = {5};
    struct ttg_chip chip;
    cr_assert(ttg_chip_init(&chip, ttg_arch_find("wormhole"), (struct ttg_xy){8, 8}));
    for (int round = 0; round < 100; round++) {
        const bool dram = round % 2;
        const uint32_t banks = test_between(&rng, 1, BANKS), slots = test_between(&rng, 1, 9), all = banks * slots;
        const uint64_t stride = dram ? 128 : 112;
        uint32_t page_in_slot[BANKS * 9], slot_of_page[BANKS * 9];
        struct ttg_page_map map = {.memory = dram ? TTG_DRAM_SHARDED : TTG_L1_SHARDED,
                                   .page_bytes = 100,
                                   .pages_high = test_between(&rng, 1, all),
                                   .pages_wide = 1,
                                   .shard_high = 1,
                                   .shard_wide = slots,
                                   .core_count = banks,
                                   .page_in_slot = page_in_slot,
                                   .slot_of_page = slot_of_page};
        for (uint32_t i = 0; i < banks; i++)
            map.cores[i] = (uint8_t)(BANKS - 1 - i);
        for (uint32_t i = 0; i < all; i++) {
            const uint32_t other = test_between(&rng, 0, i);
            page_in_slot[i] = other < i ? page_in_slot[other] : 0;
            page_in_slot[other] = i < map.pages_high ? i : TTG_NO_PAGE;
        }
        cr_assert(ttg_invert_slots(page_in_slot, all, slot_of_page, map.pages_high));
        bool all_hold = ttg_bank_bytes(&chip, &map) == slots * stride;
        for (uint32_t i = 0; i < all; i++) {
            const struct ttg_page_place place = {BANKS - 1 - i / slots, i % slots * stride};
            const uint32_t page = page_in_slot[i];
            all_hold &= ttg_page_at(&chip, &map, place) == (page == TTG_NO_PAGE ? TTG_SHARD_FILLER : page);
            if (page != TTG_NO_PAGE)
                all_hold &= ttg_page_place(&chip, &map, page).bank == place.bank &&
                            ttg_page_place(&chip, &map, page).offset == place.offset;
        }
        all_hold &= ttg_page_at(&chip, &map, (struct ttg_page_place){BANKS - 1, slots * stride}) == TTG_SHARD_FILLER;
        cr_assert(all_hold, "round %d", round);
    }
}

Test(adopted, coming_and_going_leave_the_bytes_alone)
{
    const struct ttgrid_place places[] = {{.in_dram = true, .address = DRAM}, {.address = L1}};
    for (size_t i = 0; i < 2; i++) {
        ASSERT_OK(ttgrid_device_write(device, &places[i], &(uint32_t){41}, 4));
        ASSERT_OK(adopt(tiles("x", i ? TTG_L1_INTERLEAVED : TTG_DRAM_INTERLEAVED, places[i].address, 2)));
        tell(true, places[i].in_dram, 0, places[i].address);
        ASSERT_OK(adopt(tiles("y", i ? TTG_L1_INTERLEAVED : TTG_DRAM_INTERLEAVED, places[i].address, 4)));
        cr_assert_eq(word_at(places[i]), 41);
    }
}

Test(adopted, a_note_that_cannot_be_true_is_refused)
{
    ASSERT_OK(adopt(tiles("x", TTG_DRAM_INTERLEAVED, DRAM, 2 * BANKS)));
    ASSERT_FAILS(adopt(tiles("y", TTG_DRAM_INTERLEAVED, DRAM + 2 * PAGE - 32, 1)), TTGRID_INVALID, "overlap");
    ASSERT_FAILS(adopt(tiles("y", TTG_DRAM_INTERLEAVED, DRAM - PAGE + 32, 1)), TTGRID_INVALID, "overlap");
    ASSERT_FAILS(adopt(tiles("y", TTG_L1_INTERLEAVED, L1 + 8, 1)), TTGRID_INVALID, "multiple of 16");
    ASSERT_FAILS(adopt(tiles("y", TTG_L1_INTERLEAVED, L1, 2000)), TTGRID_INVALID, "lie between");
    ASSERT_FAILS(adopt(listed(tiles("y", TTG_DRAM_SHARDED, 0, 2), ARGS(BANKS), ARGS(0, 1))), TTGRID_INVALID, "bank");
    ASSERT_FAILS(adopt(listed(tiles("y", TTG_DRAM_SHARDED, 0, 2), ARGS(0), ARGS(1, 1))), TTGRID_INVALID, "once");
    ASSERT_FAILS(adopt(listed(tiles("y", TTG_DRAM_SHARDED, 0, 2), ARGS(0), ARGS(0, 2))), TTGRID_INVALID, "once");
    ASSERT_FAILS(adopt(listed(tiles("y", TTG_DRAM_SHARDED, 0, 2), ARGS(0, 1), ARGS(0, 1, TTG_NO_PAGE))), TTGRID_INVALID,
                 "as many slots");
}

Test(adopted, an_overrun_is_found_though_a_neighbour_or_nothing_lies_there)
{
    ASSERT_OK(adopt(tiles("x", TTG_DRAM_INTERLEAVED, DRAM, BANKS)));
    ASSERT_OK(adopt(tiles("y", TTG_DRAM_INTERLEAVED, DRAM + PAGE, BANKS)));
    test_assert_clean(run(pages(0, BANKS)));
    assert_says(run(pages(0, BANKS + 1)), "buffer-overrun",
                "page 12 of tensor x, which has 12 pages. That lies in tensor y");
    cr_assert_eq(word_at((struct ttgrid_place){.in_dram = true, .address = DRAM + PAGE}), 0);
    assert_says(run(slot(true, 1, DRAM + 2 * PAGE, PAGE)), "buffer-overrun", "page 13 of tensor y");
    assert_says(run(slot(true, 1, 2 * DRAM, PAGE)), "buffer-overrun", "where no tensor lies");
    cr_assert_eq(word_at((struct ttgrid_place){.in_dram = true, .bank = 1, .address = 2 * DRAM}), 7,
                 "that is a warning");
    tell(true, true, 0, DRAM);
    assert_says(run(pages(0, 1)), "arg-mismatch", "where no tensor lies");
}

Test(adopted, a_stock_kernel_is_reported_but_not_stopped)
{
    ASSERT_OK(adopt(tiles("x", TTG_DRAM_INTERLEAVED, DRAM, BANKS)));
    const struct ttgrid_settings *unchecked = OPTIONS("check", "false");
    const char *reads = "noc_async_read_page(12, &data, page);";
    test_assert_clean(test_run(device, writer(reads, false, true), unchecked));
    test_finding(test_run(device, writer(reads, false, true), NULL), "buffer-overrun");
    test_finding(test_run(device, writer(reads, false, false), unchecked), "buffer-overrun");
    const char *liberties = test_format("%s noc_async_write(page, get_noc_addr_from_bank_id(true, 0, 0), 0);\n"
                                        "noc_async_write_page(get_arg_val(3), &data, page);",
                                        pages(BANKS, BANKS + 1));
    struct ttgrid_result *result = test_run(device, writer(liberties, false, true), unchecked);
    test_finding(result, "buffer-overrun");
    test_finding(result, "noc-bad-target");
    test_finding(result, "arg-mismatch");
    cr_assert_eq(word_at((struct ttgrid_place){.in_dram = true, .address = DRAM}), 7, "it reached its last line");
}

Test(adopted, pages_are_unwritten_unless_the_host_or_an_unchecked_program_came_first)
{
    for (int first = 0; first < 4; first++) {
        Ttg__Notes__Note *note = tiles("x", TTG_DRAM_INTERLEAVED, DRAM, 4);
        note->written = first == 1;
        ASSERT_OK(adopt(note));
        test_assert_clean(run(""));
        if (first == 2)
            tell(false, true, 0, DRAM);
        if (first == 3)
            test_assert_clean(test_run(device, writer(pages(3, 4), false, true), OPTIONS("check", "false")));
        if (first == 0)
            assert_says(run(pages(0, 3)), "wrong-index", "Page 3 of x was never written");
        else
            test_assert_clean(run(pages(0, 3)));
        tell(true, true, 0, DRAM);
    }
}

Test(adopted, a_page_that_is_all_padding_need_not_be_written)
{
    for (uint32_t written = 1; written <= 2; written++) {
        Ttg__Notes__Note *note = tiles("x", TTG_DRAM_INTERLEAVED, DRAM, 3);
        note->buffer->shape[1] = 64;
        note->buffer->padded_height = 64;
        note->buffer->pages_high = 2;
        ASSERT_OK(adopt(note));
        if (written == 1)
            assert_says(run(pages(0, 1)), "wrong-index", "Page 1 of x was never written");
        else
            test_assert_clean(run(pages(0, 2)));
        tell(true, true, 0, DRAM);
    }
}

Test(adopted, a_table_says_which_page_of_sharded_dram_is_missing)
{
    ASSERT_OK(adopt(listed(tiles("x", TTG_DRAM_SHARDED, DRAM, 3), ARGS(9, 4), ARGS(2, 0, 1, TTG_NO_PAGE))));
    assert_says(run(slot(true, 9, DRAM, PAGE)), "wrong-index", "Pages 0 to 1 of x were never written");
    test_assert_clean(run(slot(true, 4, DRAM + PAGE, PAGE)));
    assert_says(run(slot(true, 4, DRAM + PAGE + 32, PAGE)), "buffer-overrun", "past the end of tensor x");
    assert_says(run(slot(true, 5, DRAM, PAGE)), "buffer-overrun", "DRAM bank 5");
}

Test(adopted, buffers_share_addresses_on_different_cores)
{
    ASSERT_OK(adopt(listed(tiles("far", TTG_L1_SHARDED, L1, 3), ARGS(1), ARGS(0, 1, 2))));
    ASSERT_OK(adopt(listed(tiles("near", TTG_L1_SHARDED, L1 + 16, 1), ARGS(0), ARGS(0))));
    ASSERT_FAILS(adopt(listed(tiles("third", TTG_L1_SHARDED, L1 + 2 * PAGE, 1), ARGS(1), ARGS(0))), TTGRID_INVALID,
                 "overlap");
    const struct ttgrid_core far = ttgrid_device_noc_core(device, (struct ttgrid_core){1, 0});
    const char *body =
        test_format("noc_async_write(page, get_noc_addr(%u, %u, %d), %d);", far.x, far.y, L1 + PAGE, PAGE);
    assert_says(run(body), "wrong-index", "Page 0 of far, and 1 more, were never written");
    tell(true, false, 1, L1);
    ASSERT_OK(adopt(listed(tiles("third", TTG_L1_SHARDED, L1, 1), ARGS(1), ARGS(0))));
    ASSERT_FAILS(adopt(listed(tiles("fourth", TTG_L1_SHARDED, L1, 1), ARGS(0), ARGS(0))), TTGRID_INVALID, "overlap");
}

Test(adopted, interleaved_l1_follows_the_banks_of_the_launch)
{
    ASSERT_OK(adopt(tiles("x", TTG_L1_INTERLEAVED, L1, 2)));
    for (uint32_t first = 0; first < 2; first++) {
        struct ttgrid_program *program =
            writer(test_format("noc_async_write(page, get_local_noc_addr(%d), %d);", L1, PAGE), false, false);
        ttgrid_program_add_l1_bank(program, (struct ttgrid_core){first, 0});
        ttgrid_program_add_l1_bank(program, (struct ttgrid_core){1 - first, 0});
        assert_says(test_run(device, program, NULL), "wrong-index", test_format("Page %u of x was never", 1 - first));
        tell(true, false, 0, L1);
        ASSERT_OK(adopt(tiles("x", TTG_L1_INTERLEAVED, L1, 2)));
    }
}

Test(adopted, checks_that_need_what_is_unknown_are_skipped)
{
    Ttg__Notes__Note *note = tiles("x", TTG_DRAM_INTERLEAVED, DRAM, 2);
    ASSERT_OK(adopt(note));
    test_finding(test_run(device, writer(pages(0, 2), true, false), NULL), "uninit-read");
    tell(true, true, 0, DRAM);
    note->buffer->format = TTG_NO_FORMAT;
    note->buffer->tiled = false;
    ASSERT_OK(adopt(note));
    test_assert_clean(test_run(device, writer(pages(0, 2), true, false), NULL));
    tell(true, true, 0, DRAM);
    note->opaque = true;
    note->buffer->page_bytes = 2 * PAGE;
    note->buffer->pages_wide = BANKS;
    ASSERT_OK(adopt(note));
    test_assert_clean(run(pages(1, 2 * BANKS)));
    assert_says(run(slot(true, 0, DRAM + PAGE + 32, PAGE)), "buffer-overrun", "past the end of tensor x");
}

Test(adopted, scratch_memory_right_behind_a_cb_is_no_overrun)
{
    struct ttgrid_program *program = writer(test_format("*(uint32_t *)l1_pointer(%d) = 1;", CB + PAGE), false, false);
    test_finding(test_run(device, program, NULL), "buffer-overrun");
    ASSERT_OK(ttgrid_program_add_scratch(program, CORES(0, 0, 0, 0), CB + PAGE, 16));
    test_assert_clean(test_run(device, program, NULL));
}

Test(adopted, notes_beyond_the_limit_are_passed_over)
{
    Ttg__Notes notes = TTG__NOTES__INIT;
    notes.n_added = TTG_MAX_BUFFERS + 1;
    notes.added = test_alloc(notes.n_added * sizeof(void *));
    notes.complete = true;
    /* Names this long take more than one request. */
    const char *name = test_format("%1500s", "x");
    for (uint32_t i = 0; i < notes.n_added; i++)
        notes.added[i] = tiles(name, TTG_DRAM_INTERLEAVED, DRAM + i * PAGE, 1);
    ASSERT_OK(ttg_device_send_notes(device, &notes));
    test_finding(run(slot(true, 1, DRAM + (TTG_MAX_BUFFERS - 1) * PAGE, PAGE)), "buffer-overrun");
    test_assert_clean(run(slot(true, 0, DRAM + TTG_MAX_BUFFERS * PAGE, PAGE)));
}
