#include "client/metal/device/board.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "chip/noc_address.h"
#include "client/lib/settings.h"
#include "client/metal/observer/notes.h"

#define FIRST_REGISTER 0xFF000000U
#define RESET_REGISTER 0xFFB121B0U
#define DRAM_CORE_MEMORY 0x2000000000ULL

enum { SIGNAL_SHIFT = 24, SIGNAL_INIT = 0x40, SIGNAL_GO = 0x80, TENSIX_ROWS = 10 };

struct ttg_host_board *ttg_board_new(const struct ttg_arch *arch, const struct ttg_mailbox_layout *layout,
                                     struct ttgrid_settings *options, struct ttg_metal_builds *builds)
{
    struct ttg_host_board *board = options && builds ? calloc(1, sizeof *board) : NULL;
    if (!board) {
        ttgrid_options_free(options);
        ttg_metal_builds_free(builds);
        return NULL;
    }
    board->arch = board->grid.chip.arch = arch;
    board->layout = *layout;
    ttg_pci_init(&board->pci, arch);
    board->launcher.link.options = options;
    board->launcher.builds = builds;
    board->launcher.check_is_chosen = ttg_setting(options, "check") != NULL;
    return board;
}

void ttg_board_free(struct ttg_host_board *board)
{
    if (!board)
        return;
    ttg_captures_clear(&board->captures);
    ttg_link_close(&board->launcher.link);
    ttgrid_options_free(board->launcher.link.options);
    ttg_metal_builds_free(board->launcher.builds);
    free(board->launcher.fault);
    for (uint32_t y = 0; y < TTG_NODE_COORDINATES; y++)
        for (uint32_t x = 0; x < TTG_NODE_COORDINATES; x++)
            ttg_host_node_free(board->nodes[y][x]);
    free(board);
}

const char *ttg_board_failure(const struct ttg_host_board *board)
{
    return board->launcher.fault ? board->launcher.fault : ttgrid_error();
}

/* ---- Opening and launching ---- */

static struct ttg_host_node *node_of_core(const struct ttg_host_board *board, uint32_t core)
{
    const struct ttg_xy at = ttg_core_virtual(&board->grid.chip, core);
    return board->nodes[at.y][at.x];
}

static void become_idle(struct ttg_host_board *board)
{
    for (uint32_t core = 0; core < board->grid.chip.cores; core++)
        if (node_of_core(board, core))
            ttg_host_node_finish(node_of_core(board, core));
    board->cores_sent = board->cores_gone = 0;
}

static enum ttgrid_status finish_opening(struct ttg_host_board *board)
{
    struct ttg_host_grid grid;
    enum ttgrid_status status = ttg_bank_tables_read(board->just_set_up, board->arch, &grid);
    board->just_set_up = NULL;
    become_idle(board);
    if (status == TTGRID_OK)
        status = ttg_link_open(&board->launcher.link, grid.chip.grid);
    if (status != TTGRID_OK)
        ttg_link_close(&board->launcher.link);
    board->grid = status == TTGRID_OK ? grid : (struct ttg_host_grid){.chip.arch = board->arch};
    become_idle(board);
    return status;
}

static enum ttgrid_status launch(struct ttg_host_board *board)
{
    const struct ttg_host_node *nodes[TTG_MAX_CORES] = {NULL};
    for (uint32_t core = 0; core < board->grid.chip.cores; core++)
        if (node_of_core(board, core) && node_of_core(board, core)->has_gone)
            nodes[core] = node_of_core(board, core);
    const enum ttgrid_status status = board->captures.open
                                          ? ttg_captures_take(&board->captures, &board->launcher, &board->grid, nodes)
                                          : ttg_host_launch(&board->launcher, &board->grid, nodes);
    become_idle(board);
    return status;
}

static void expect_go(struct ttg_host_board *board, struct ttg_host_node *node)
{
    board->cores_sent += !node->has_kernel;
    node->has_kernel = true;
}

/* A program is complete when every core that has been sent a kernel has been told to go. */
static enum ttgrid_status go(struct ttg_host_board *board, struct ttg_host_node *node)
{
    expect_go(board, node);
    board->cores_gone += !node->has_gone;
    node->has_gone = true;
    return board->cores_gone == board->cores_sent ? launch(board) : TTGRID_OK;
}

/* ---- Where an access leads ---- */

struct destination {
    struct ttg_host_node *node; /* NULL for DRAM */
    bool is_tensix, is_worker;  /* a dispatch core is a Tensix core outside the grid */
    uint32_t bank;              /* of DRAM, or a worker's index */
    uint32_t address;
    uint32_t private_bytes; /* the first so many of the access lie in the node, and the others are shared */
    bool is_register;
};

static enum ttgrid_status beyond_memory(struct ttg_node_address at, uint32_t size)
{
    return ttg_invalid("the host reaches for %u bytes at %#" PRIx64 " of node (%u,%u), where ttgrid has no memory",
                       size, at.address, at.node.x, at.node.y);
}

static enum ttgrid_status find_in_dram(const struct ttg_arch *arch, struct ttg_node_address at, uint32_t size,
                                       struct destination *to)
{
    if (at.address >= DRAM_CORE_MEMORY)
        return ttg_invalid("ttgrid does not support kernels on DRAM cores, whose memory the host has used");
    const uint64_t bank = at.address / arch->dram_bank_bytes;
    to->address = (uint32_t)(at.address % arch->dram_bank_bytes);
    to->bank += (uint32_t)bank;
    return bank < arch->dram_banks_per_node && size <= arch->dram_bank_bytes - to->address ? TTGRID_OK
                                                                                           : beyond_memory(at, size);
}

static bool is_tensix(const struct ttg_arch *arch, struct ttg_xy node)
{
    return node.x >= arch->virtual_x[0] && node.y - arch->virtual_y[0] < TENSIX_ROWS;
}

bool ttg_board_has_worker(const struct ttg_host_board *board, struct ttg_xy node)
{
    return is_tensix(board->arch, node) && ttg_node_at(&board->grid.chip, node, 0).kind == TTG_NODE_CORE;
}

static enum ttgrid_status find(struct ttg_host_board *board, struct ttg_node_address at, uint32_t size,
                               struct destination *to)
{
    const struct ttg_arch *arch = board->arch;
    *to = (struct destination){.address = (uint32_t)at.address};
    if (at.node.x >= TTG_NODE_COORDINATES || at.node.y >= TTG_NODE_COORDINATES)
        return beyond_memory(at, size);
    struct ttg_host_node **node = &board->nodes[at.node.y][at.node.x];
    if (!*node && ttg_dram_at(arch, at.node, &to->bank))
        return find_in_dram(arch, at, size, to);
    if (!*node && !(*node = ttg_host_node_new(&board->layout, arch->l1_bytes)))
        return ttg_no_memory();
    to->node = *node;
    to->is_register = at.address >= FIRST_REGISTER && at.address <= UINT32_MAX;
    if (!to->is_register && (at.address > arch->l1_bytes || size > arch->l1_bytes - at.address))
        return beyond_memory(at, size);
    to->is_tensix = is_tensix(arch, at.node);
    const struct ttg_node core = to->is_tensix ? ttg_node_at(&board->grid.chip, at.node, 0) : (struct ttg_node){0};
    to->is_worker = core.kind == TTG_NODE_CORE;
    to->bank = core.index;
    to->private_bytes =
        to->is_worker ? MIN(size, board->grid.first_free - MIN(to->address, board->grid.first_free)) : size;
    return TTGRID_OK;
}

static enum ttgrid_status reach_shared(struct ttg_host_board *board, const struct destination *to, uint32_t size,
                                       uint8_t **bytes)
{
    if (board->captures.open)
        return ttg_invalid(
            "Reads and writes are not supported during trace capture: move tensors to and from the device "
            "before or after it");
    return ttg_link_reach(&board->launcher.link, !to->node, to->bank, to->address + to->private_bytes,
                          size - to->private_bytes, bytes);
}

/* ---- Reading and writing ---- */

static enum ttgrid_status refuse_core(const struct destination *to)
{
    return ttg_invalid("ttgrid does not support kernels on %s, which the program has",
                       to->is_tensix ? "dispatch cores, or fast dispatch" : "Ethernet cores");
}

static enum ttgrid_status signal_node(struct ttg_host_board *board, const struct destination *to, uint32_t word)
{
    /* Ethernet cores keep their go word in several places. Nothing else that they are sent has this value. */
    if (!to->is_tensix && word == (uint32_t)SIGNAL_INIT << SIGNAL_SHIFT)
        memset(to->node->memory + to->address, 0, sizeof word);
    if (!to->is_tensix || to->address != board->layout.items[TTG_AT_GO].address)
        return TTGRID_OK;
    if (word >> SIGNAL_SHIFT == SIGNAL_GO && to->is_worker)
        return go(board, to->node);
    to->node->memory[to->address + sizeof word - 1] = 0;
    if (word >> SIGNAL_SHIFT == SIGNAL_INIT) {
        board->just_set_up = to->node;
        ttg_captures_clear(&board->captures);
    }
    return word >> SIGNAL_SHIFT == SIGNAL_GO ? refuse_core(to) : TTGRID_OK;
}

static enum ttgrid_status write_private(struct ttg_host_board *board, const struct destination *to, const void *bytes)
{
    const bool is_token = ttg_is_token(bytes, to->private_bytes);
    if (is_token && !to->is_worker)
        return refuse_core(to);
    if (is_token)
        expect_go(board, to->node);
    ttg_host_node_write(to->node, to->address, bytes, to->private_bytes);
    uint32_t word;
    if (to->private_bytes != sizeof word)
        return TTGRID_OK;
    memcpy(&word, bytes, sizeof word);
    return signal_node(board, to, word);
}

static enum ttgrid_status write_to(struct ttg_host_board *board, const struct destination *to, const uint8_t *bytes,
                                   uint32_t size)
{
    if (to->is_register) {
        if (to->address == RESET_REGISTER && size == sizeof to->node->reset)
            memcpy(&to->node->reset, bytes, size);
        return TTGRID_OK;
    }
    enum ttgrid_status status = to->node && to->private_bytes > 0 ? write_private(board, to, bytes) : TTGRID_OK;
    /* Before it opens the device, the host only clears memory. */
    if (status != TTGRID_OK || to->private_bytes == size || board->grid.chip.cores == 0)
        return status;
    uint8_t *shared;
    if ((status = reach_shared(board, to, size, &shared)) != TTGRID_OK)
        return status;
    memcpy(shared, bytes + to->private_bytes, size - to->private_bytes);
    ttg_notes_host_wrote(&board->grid.chip, !to->node, to->bank, to->address + to->private_bytes);
    return TTGRID_OK;
}

static enum ttgrid_status read_from(struct ttg_host_board *board, const struct destination *to, uint8_t *bytes,
                                    uint32_t size)
{
    if (to->is_register || (!to->node && board->grid.chip.cores == 0)) {
        memset(bytes, 0, size);
        if (to->is_register && to->address == RESET_REGISTER && size == sizeof to->node->reset)
            memcpy(bytes, &to->node->reset, size);
        return TTGRID_OK;
    }
    if (to->node)
        memcpy(bytes, to->node->memory + to->address, to->private_bytes);
    if (to->private_bytes == size)
        return TTGRID_OK;
    uint8_t *shared;
    const enum ttgrid_status status = reach_shared(board, to, size, &shared);
    if (status == TTGRID_OK)
        memcpy(bytes + to->private_bytes, shared, size - to->private_bytes);
    return status;
}

/* The host waits for the cores once it has set them all up. It waits for a launch that has not run only if it gave up
 * an earlier one halfway, whose cores will never be told to go. */
static enum ttgrid_status before_poll(struct ttg_host_board *board)
{
    return board->just_set_up ? finish_opening(board) : board->cores_gone > 0 ? launch(board) : TTGRID_OK;
}

static void forget_fault(struct ttg_host_board *board)
{
    free(board->launcher.fault);
    board->launcher.fault = NULL;
}

static enum ttgrid_status idle_on_failure(struct ttg_host_board *board, enum ttgrid_status status)
{
    if (status != TTGRID_OK)
        become_idle(board);
    return status;
}

enum ttgrid_status ttg_board_write(struct ttg_host_board *board, struct ttg_node_address at, const void *bytes,
                                   uint32_t size)
{
    forget_fault(board);
    struct destination to;
    const enum ttgrid_status status = find(board, at, size, &to);
    return idle_on_failure(board, status == TTGRID_OK ? write_to(board, &to, bytes, size) : status);
}

enum ttgrid_status ttg_board_read(struct ttg_host_board *board, struct ttg_node_address at, void *bytes, uint32_t size)
{
    forget_fault(board);
    enum ttgrid_status status = TTGRID_OK;
    uint32_t bank;
    if (at.address == board->layout.items[TTG_AT_GO].address && !ttg_dram_at(board->arch, at.node, &bank))
        status = before_poll(board);
    struct destination to;
    if (status == TTGRID_OK)
        status = find(board, at, size, &to);
    return idle_on_failure(board, status == TTGRID_OK ? read_from(board, &to, bytes, size) : status);
}

static enum ttgrid_status follow(struct ttg_host_board *board, uint64_t address, uint32_t size,
                                 struct ttg_node_address *at)
{
    forget_fault(board);
    return idle_on_failure(board, ttg_pci_follow(&board->pci, address, size, at));
}

enum ttgrid_status ttg_board_write_bus(struct ttg_host_board *board, uint64_t address, const void *bytes, uint32_t size)
{
    if (!ttg_pci_is_window(&board->pci, address)) {
        ttg_pci_write_registers(&board->pci, address, bytes, size);
        return TTGRID_OK;
    }
    struct ttg_node_address at;
    return follow(board, address, size, &at) == TTGRID_OK ? ttg_board_write(board, at, bytes, size) : TTGRID_INVALID;
}

enum ttgrid_status ttg_board_read_bus(struct ttg_host_board *board, uint64_t address, void *bytes, uint32_t size)
{
    if (!ttg_pci_is_window(&board->pci, address)) {
        ttg_pci_read_registers(&board->pci, address, bytes, size);
        return TTGRID_OK;
    }
    struct ttg_node_address at;
    return follow(board, address, size, &at) == TTGRID_OK ? ttg_board_read(board, at, bytes, size) : TTGRID_INVALID;
}

enum ttgrid_status ttg_board_capture(struct ttg_host_board *board, enum ttg_capture_call call, uint32_t trace)
{
    forget_fault(board);
    return ttg_captures_call(&board->captures, &board->launcher, call, trace);
}
