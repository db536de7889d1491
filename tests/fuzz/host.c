/* Any reads and writes of tt-metal's host, on a board that has been opened. No daemon runs: a launch ends once its
 * program has been assembled. */
#include "tests/metal_device/host.h"
#include "chip/format.h"
#include "tests/fuzz/fuzz.h"

enum action {
    SET_FIELD,
    WRITE_CONFIG,
    SEND_TOKEN,
    GO,
    POLL,
    WRITE_NODE,
    WRITE_BUS,
    READ_BUS,
    SET_WINDOW,
    REOPEN,
    ACTIONS
};

struct input {
    const uint8_t *data;
    size_t size;
};

static const struct ttg_scratchpad scratchpad = {1, 64};
static const struct ttg_metal_kernel builds[] = {
    {.source = "/a.cpp", .stock = true, .cb_formats = {TTG_BFLOAT16, TTG_NO_FORMAT}},
    {.source = "/b.cpp", .scratchpads = &scratchpad, .scratchpad_count = 1},
};

/* NOLINTBEGIN(bugprone-reserved-identifier) */
enum ttgrid_status __wrap_ttg_link_open(struct ttg_daemon_link *link, struct ttg_xy grid)
{
    (void)link;
    REQUIRE(grid.x * grid.y > 0 && grid.x * grid.y <= TTG_MAX_CORES);
    return TTGRID_OK;
}

static const struct ttg_host_board *current;

enum ttgrid_status __wrap_ttg_link_reach(struct ttg_daemon_link *link, bool dram, uint32_t bank, uint32_t address,
                                         uint32_t size, uint8_t **bytes)
{
    static uint8_t shared[UINT8_MAX];
    const struct ttg_arch *arch = current->arch;
    (void)link;
    REQUIRE(bank < (dram ? arch->dram_banks : current->grid.chip.cores));
    REQUIRE((uint64_t)address + size <= (dram ? arch->dram_bank_bytes : arch->l1_bytes));
    REQUIRE(dram || address >= arch->l1_first_free);
    *bytes = shared;
    return TTGRID_OK;
}

enum ttgrid_status __wrap_ttg_metal_builds_find(struct ttg_metal_builds *known, const void *token, size_t size,
                                                const struct ttg_metal_kernel **kernel)
{
    (void)known;
    REQUIRE(ttg_is_token(token, size));
    *kernel = &builds[((const uint8_t *)token)[size - 1] % 2];
    return TTGRID_OK;
}

struct ttgrid_kernel *__wrap_ttg_metal_kernel_add(const struct ttg_metal_kernel *kernel, struct ttgrid_program *program,
                                                  const struct ttgrid_range *cores, size_t range_count)
{
    REQUIRE(range_count > 0);
    for (size_t i = 0; i < range_count; i++)
        REQUIRE(cores[i].x1 < current->grid.chip.grid.x && cores[i].y1 < current->grid.chip.grid.y);
    return ttgrid_program_add_kernel(program, kernel->source, TTGRID_READER, cores, range_count);
}

enum ttgrid_status __wrap_ttg_host_launch(struct ttg_host_launcher *launcher, const struct ttg_host_grid *grid,
                                          const struct ttg_host_node *const *nodes)
{
    struct ttgrid_program *program = ttgrid_program_new();
    const enum ttgrid_status status = ttg_assemble(grid, nodes, launcher->builds, program, &(bool){false});
    ttgrid_program_free(program);
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Zeros follow the end of the input. */
static void take_bytes(struct input *input, void *bytes, size_t size)
{
    const size_t there = size < input->size ? size : input->size;
    memset(bytes, 0, size);
    memcpy(bytes, input->data, there);
    *input = (struct input){input->data + there, input->size - there};
}

static uint64_t take(struct input *input, size_t size)
{
    uint64_t value = 0;
    take_bytes(input, &value, size);
    return value;
}

static enum ttgrid_status act(struct ttg_host_board *board, struct input *input)
{
    const enum action action = (enum action)(take(input, 1) % ACTIONS);
    const uint32_t which = (uint32_t)take(input, 1), size = (uint32_t)take(input, 1);
    struct ttg_node_address at = {{board->arch->virtual_x[which % 4], board->arch->virtual_y[which / 4 % 2]}, HOST_GO};
    uint8_t bytes[UINT8_MAX] = TTG_TOKEN_MAGIC;
    struct host_tables tables = host_tables(board->arch, (struct ttg_xy){1 + which % 8, 1 + which / 8 % 9});
    switch (action) {
    case SET_FIELD:
        return host_set(board, at.node, TTG_AT_GO + size % (TTG_LAYOUT_ITEM_COUNT - TTG_AT_GO), take(input, 4));
    case SEND_TOKEN:
        bytes[TTG_MAGIC_BYTES] = (uint8_t)size;
        at.address = HOST_CONFIG + 0x400;
        host_describe_program(board, at.node);
        return ttg_board_write(board, at, bytes, TTG_MAGIC_BYTES + 1);
    case GO:
        return host_set(board, at.node, TTG_AT_GO, 0x80000000);
    case POLL:
        return ttg_board_read(board, at, bytes, size);
    case WRITE_CONFIG:
    case WRITE_NODE:
        at = action == WRITE_NODE ? (struct ttg_node_address){{which, (uint32_t)take(input, 1)}, take(input, 5)}
                                  : (struct ttg_node_address){at.node, HOST_CONFIG + 4 * take(input, 1)};
        take_bytes(input, bytes, size);
        return ttg_board_write(board, at, bytes, size);
    case WRITE_BUS:
        return ttg_board_write_bus(board, take(input, 5), bytes, size);
    case READ_BUS:
        return ttg_board_read_bus(board, take(input, 5), bytes, size);
    case SET_WINDOW:
        take_bytes(input, bytes, 12);
        return ttg_board_write_bus(board, 0x11FC00000 + 12ULL * which, bytes, 12);
    default:
        ((uint8_t *)&tables)[take(input, 2) % offsetof(struct host_tables, dram_banks)] ^= (uint8_t)size;
        return host_open(board, &tables);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {data, size};
    const struct ttg_arch *arch = ttg_archs[take(&input, 1) % 2];
    struct ttg_host_board *board = ttg_board_new(arch, &host_layout, ttgrid_options_new(), ttg_metal_builds_new("/"));
    const struct host_tables tables = host_tables(arch, (struct ttg_xy){3, 2});
    REQUIRE((current = board) && host_open(board, &tables) == TTGRID_OK);
    while (input.size > 0)
        REQUIRE(act(board, &input) == TTGRID_OK || (ttg_board_failure(board)[0] && board->cores_sent == 0));
    ttg_board_free(board);
    return 0;
}
