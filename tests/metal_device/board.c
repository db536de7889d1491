/* A board under a host that the tests play: opening, memory, and the decoding of launches. */
#include "client/metal/device/core_launch.h"
#include "tests/metal_device/host.h"
#include "tests/support/support.h"

static const struct ttg_xy first = {18, 18}, second = {19, 18}, dispatch = {18, 26}, ethernet = {18, 16};
static const char token[] = TTG_TOKEN_MAGIC "/no/such/build";

static void free_board(void *board) { ttg_board_free(board); }

static struct ttg_host_board *new_board(const char *arch)
{
    struct ttgrid_settings *options = ttgrid_options_new();
    ttgrid_set(options, "arch", arch);
    ttgrid_set(options, "socket", test_daemon_start(arch, "2x1")->socket);
    return test_defer(free_board, ttg_board_new(ttg_arch_find(arch), &host_layout, options, ttg_metal_builds_new("/")));
}

static struct ttg_host_board *open_board(void)
{
    struct ttg_host_board *board = new_board("wormhole");
    const struct host_tables tables = host_tables(board->arch, (struct ttg_xy){2, 1});
    ASSERT_OK(host_open(board, &tables));
    return board;
}

static void put(struct ttg_host_board *board, struct ttg_xy node, uint64_t address, const uint32_t *words, size_t count)
{
    ASSERT_OK(ttg_board_write(board, (struct ttg_node_address){node, address}, words, 4 * (uint32_t)count));
}

static uint32_t get(struct ttg_host_board *board, struct ttg_xy node, uint64_t address)
{
    uint32_t word;
    ASSERT_OK(ttg_board_read(board, (struct ttg_node_address){node, address}, &word, 4));
    return word;
}

static uint32_t daemon_has(struct ttg_host_board *board, struct ttgrid_place place)
{
    uint32_t word;
    ASSERT_OK(ttgrid_device_read(board->launcher.link.device, &place, &word, 4));
    return word;
}

static enum ttgrid_status send_token(struct ttg_host_board *board, struct ttg_xy node)
{
    return ttg_board_write(board, (struct ttg_node_address){node, HOST_CONFIG + 0x400}, token, sizeof token);
}

static void send_program(struct ttg_host_board *board, struct ttg_xy node)
{
    ASSERT_OK(send_token(board, node));
    host_describe_program(board, node);
}

static void decode(struct ttg_host_board *board, struct ttg_core_launch launches[2])
{
    for (uint32_t x = 0; x < 2; x++)
        ASSERT_OK(ttg_core_launch_read(board->nodes[18][18 + x], board->arch, &launches[x]));
    ttg_settle_args(launches, 2);
}

static void assert_go_fails(struct ttg_host_board *board, struct ttg_xy node, const char *text)
{
    cr_assert_neq(host_set(board, node, TTG_AT_GO, 0x80000000), TTGRID_OK);
    cr_assert(strstr(ttg_board_failure(board), text), "%s", ttg_board_failure(board));
    cr_assert_eq(get(board, node, HOST_GO), 0);
}

Test(board, opening_adopts_the_hosts_order_of_banks_and_answers_every_core)
{
    struct ttg_host_board *board = open_board();
    cr_assert_arr_eq(board->grid.chip.core_of_l1_bank, ((uint8_t[]){1, 0}), 2);
    cr_assert_eq(get(board, second, 0xFFB121B0), 0x47800);
    put(board, second, 0xFFB121B0, ARGS(0x47000));
    cr_assert_eq(get(board, second, 0xFFB121B0), 0x47000);
    put(board, ethernet, 0x2490, ARGS(0x40000000));
    cr_assert_eq(get(board, ethernet, 0x2490), 0);
    cr_assert_eq(get(board, first, HOST_GO), 0);
}

Test(board, tables_that_ttgrid_cannot_follow_are_refused)
{
    struct ttg_host_board *board = new_board("blackhole");
    const struct host_tables sound = host_tables(board->arch, (struct ttg_xy){2, 1});
    struct host_tables tables = sound;
    tables.dram_banks = 7;
    ASSERT_FAILS(host_open(board, &tables), TTGRID_INVALID, "7 DRAM banks");
    tables = sound;
    tables.dram_nodes[2] = tables.dram_nodes[3];
    ASSERT_FAILS(host_open(board, &tables), TTGRID_INVALID, "DRAM bank 2");
    tables = sound;
    tables.l1_nodes[1] = tables.l1_nodes[0];
    ASSERT_FAILS(host_open(board, &tables), TTGRID_INVALID, "one on each core");
    tables = sound;
    tables.first_free = board->arch->l1_first_free - 64;
    ASSERT_FAILS(host_open(board, &tables), TTGRID_INVALID, "worker_l1_size");
    tables = host_tables(board->arch, (struct ttg_xy){1, 2});
    ASSERT_FAILS(host_open(board, &tables), TTGRID_INVALID, "grid is 2x1, not 1x2");
    ASSERT_OK(host_open(board, &sound));
}

Test(board, only_what_lies_above_the_first_free_address_is_shared)
{
    struct ttg_host_board *board = open_board();
    put(board, second, HOST_FIRST_FREE - 4, ARGS(11, 12));
    cr_assert_eq(daemon_has(board, (struct ttgrid_place){.core = {1, 0}, .address = HOST_FIRST_FREE - 4}), 0);
    cr_assert_eq(daemon_has(board, (struct ttgrid_place){.core = {1, 0}, .address = HOST_FIRST_FREE}), 12);
    uint32_t both[2];
    ASSERT_OK(ttg_board_read(board, (struct ttg_node_address){second, HOST_FIRST_FREE - 4}, both, 8));
    cr_assert_arr_eq(both, ((uint32_t[]){11, 12}), 8);
    ASSERT_FAILS(ttg_board_write(board, (struct ttg_node_address){second, board->arch->l1_bytes - 4}, both, 8),
                 TTGRID_INVALID, "no memory");
}

Test(board, a_channel_of_wormholes_dram_holds_two_banks)
{
    struct ttg_host_board *board = open_board();
    put(board, (struct ttg_xy){5, 0}, (1ULL << 31) - 4, ARGS(77));
    cr_assert_eq(daemon_has(board, (struct ttgrid_place){.in_dram = true, .bank = 5, .address = (1 << 30) - 4}), 77);
    ASSERT_FAILS(ttg_board_read(board, (struct ttg_node_address){{5, 0}, 1ULL << 31}, &(uint32_t){0}, 4),
                 TTGRID_INVALID, "no memory");
}

Test(board, a_list_of_arguments_is_as_long_as_its_write)
{
    struct ttg_host_board *board = open_board();
    struct ttg_core_launch launches[2];
    for (struct ttg_xy node = first; node.x <= second.x; node.x++) {
        send_program(board, node);
        host_set(board, node, TTG_AT_OWN_ARGS_1, 0x20);
        host_set(board, node, TTG_AT_COMMON_ARGS_1, 0x40);
        put(board, node, HOST_CONFIG, ARGS(1, 2));
        put(board, node, HOST_CONFIG + 0x40, ARGS(9));
    }
    put(board, first, HOST_CONFIG + 0x20, ARGS(3, 4, 5));
    decode(board, launches);
    cr_assert(ttg_same_args(launches[0].kernels[1].own, (struct ttg_host_args){ARGS(3, 4, 5), 0}));
    cr_assert(ttg_same_args(launches[1].kernels[1].common, (struct ttg_host_args){ARGS(9), 0}));
    cr_assert_eq(launches[1].kernels[1].own.count, 0);
    cr_assert_eq(launches[0].kernels[0].own.count, 2);
    cr_assert_eq(launches[0].kernels[0].common.count, 0, "an offset of 0 is no list when own lists come first");
}

Test(board, a_lone_list_may_be_common_unless_a_kernels_cores_differ_in_it)
{
    struct ttg_host_board *board = open_board();
    struct ttg_core_launch launches[2];
    for (struct ttg_xy node = first; node.x <= second.x; node.x++) {
        send_program(board, node);
        put(board, node, HOST_CONFIG, ARGS(7));
    }
    decode(board, launches);
    cr_assert(launches[1].kernels[0].own.count == 1 && launches[1].kernels[0].common.count == 1);
    put(board, second, HOST_CONFIG, ARGS(8));
    decode(board, launches);
    cr_assert(launches[1].kernels[0].own.count == 1 && launches[1].kernels[0].common.count == 0);
    host_set(board, second, TTG_AT_KERNEL_ID_0, 3);
    host_set(board, second, TTG_AT_KERNEL_ID_1, 4);
    decode(board, launches);
    cr_assert_eq(launches[1].kernels[0].common.count, 1, "these are other kernels");
}

Test(board, buffers_and_semaphores_of_an_earlier_launch_are_not_taken)
{
    struct ttg_host_board *board = open_board();
    struct ttg_core_launch launches[2];
    for (int round = 0; round < 2; round++) {
        for (struct ttg_xy node = first; node.x <= second.x; node.x++) {
            send_program(board, node);
            host_set(board, node, TTG_AT_CB_MASK, 2);
            if (round == 1 && node.x == second.x)
                continue;
            put(board, node, HOST_CONFIG + 0x130, ARGS(6));
            put(board, node, HOST_CONFIG + 0x140, ARGS(1, 1, 1, 1, HOST_FIRST_FREE, 4096, 2, 2048));
        }
        decode(board, launches);
        ASSERT_OK(host_set(board, first, TTG_AT_GO, 0x80000000));
        assert_go_fails(board, second, "/no/such/build");
    }
    cr_assert(launches[0].semaphore_mask == 8 && launches[0].semaphores[3] == 6);
    cr_assert(launches[0].cbs[0].bytes == 0 && launches[0].cbs[1].page_bytes == 2048);
    cr_assert(launches[1].semaphore_mask == 0 && launches[1].cbs[1].bytes == 0);
}

Test(board, a_launch_after_one_that_the_host_gave_up_runs_when_the_host_waits)
{
    struct ttg_host_board *board = open_board();
    send_program(board, second);
    send_program(board, first);
    ASSERT_OK(host_set(board, first, TTG_AT_GO, 0x80000000));
    cr_assert_neq(ttg_board_read(board, (struct ttg_node_address){first, HOST_GO}, &(uint32_t){0}, 4), TTGRID_OK);
    cr_assert(strstr(ttg_board_failure(board), "/no/such/build"));
}

Test(board, what_ttgrid_lacks_is_refused_by_name)
{
    static const struct {
        enum ttg_layout_item item;
        uint32_t value;
        const char *name;
    } cases[] = {
        {TTG_AT_FIRST_REMOTE_CB, 31, "global circular buffers"},
        {TTG_AT_CROSS_NODE_BUFFERS, 0x200, "cross-node"},
        {TTG_AT_PREFETCHER_PIPES, 0x200, "prefetcher pipes"},
        {TTG_AT_RELOAD_TABLE, 0x20000, "reload their code"},
        {TTG_AT_SUB_DEVICE_X, 1, "sub-devices"},
        {TTG_AT_WATCHER, 3, "TT_METAL_WATCHER"},
        {TTG_AT_TEXT_1, 0x500, "RISC-V code"},
    };
    struct ttg_host_board *board = open_board();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        send_program(board, first);
        host_set(board, first, cases[i].item, cases[i].value);
        assert_go_fails(board, first, cases[i].name);
    }
    ASSERT_FAILS(send_token(board, ethernet), TTGRID_INVALID, "Ethernet cores");
    ASSERT_FAILS(send_token(board, dispatch), TTGRID_INVALID, "dispatch cores");
    const struct ttg_node_address in_dram_core = {board->arch->dram_nodes[0].address, 0x2000000000};
    ASSERT_FAILS(ttg_board_write(board, in_dram_core, token, sizeof token), TTGRID_INVALID, "DRAM cores");
}
