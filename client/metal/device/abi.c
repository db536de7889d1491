/* The entry points of libttsim, through which tt-metal's host drives a simulated card. It changes its ways if it finds
 * any others. They return no errors, so a failure is thrown as a C++ exception, which tt-metal passes on. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "client/lib/settings.h"
#include "client/metal/device/ahead.h"
#include "client/metal/device/board.h"
#include "client/metal/observer/notes.h"
#include "client/metal/run/environment.h"
#include "plan/json_text.h"

/* The calls name no device, so there is one. */
static struct ttg_host_board *board;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The exception copies the text, but nothing here runs after the throw. So the next one frees it. */
static _Noreturn void throw_runtime_error(const char *failure)
{
    static _Thread_local json_t *text;
    json_decref(text);
    /* Python takes a message only as UTF-8. */
    json_t *valid = ttg_json_text(failure);
    text = valid ? json_sprintf("%s%s", strncmp(failure, "ttgrid ", 7) == 0 ? "" : "ttgrid: ", json_string_value(valid))
                 : NULL;
    json_decref(valid);
    const char *message = text ? json_string_value(text) : "ttgrid: out of memory";
    pthread_mutex_unlock(&lock);

    void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = dlsym(library ? library : RTLD_DEFAULT, "_ZSt21__throw_runtime_errorPKc");
    void (*thrower)(const char *);
    memcpy(&thrower, &symbol, sizeof thrower);
    if (thrower)
        thrower(message);
    fprintf(stderr, "%s\n", message);
    abort();
}

static enum ttgrid_status make_board(void)
{
    const char *tree = getenv(TTG_RUN_TREE);
    if (!tree)
        return ttg_invalid("this library is for commands that run under ttgrid-run");
    struct ttgrid_settings *options = ttgrid_options_new();
    enum ttgrid_status status = options ? ttg_launcher_options(options) : ttg_no_memory();
    const struct ttg_arch *arch = ttg_arch_find(ttg_setting_text(options, "arch", ttg_archs[0]->name));
    struct ttg_mailbox_layout layout;
    if (status != TTGRID_OK || (status = ttg_layout_learn(tree, arch, getenv("TT_METAL_CACHE"), &layout))) {
        ttgrid_options_free(options);
        return status;
    }
    board = ttg_board_new(arch, &layout, options, ttg_metal_builds_new(tree));
    return board ? TTGRID_OK : ttg_no_memory();
}

static struct ttg_host_board *enter(void)
{
    pthread_mutex_lock(&lock);
    if (!board && make_board() != TTGRID_OK)
        throw_runtime_error(ttgrid_error());
    return board;
}

static void leave(enum ttgrid_status status)
{
    if (status != TTGRID_OK)
        throw_runtime_error(ttg_board_failure(board));
    pthread_mutex_unlock(&lock);
}

/* Another thread may have been in a launch. */
static void unlock_in_child(void) { lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER; }

__attribute__((constructor)) static void guard_forks(void) { pthread_atfork(NULL, NULL, unlock_in_child); }

static _Thread_local uint64_t bus_writes;

static bool write_to_worker(struct ttg_xy node, uint64_t address, const void *bytes, uint32_t size)
{
    const bool is_worker = ttg_board_has_worker(enter(), node);
    leave(is_worker ? ttg_board_write(board, (struct ttg_node_address){node, address}, bytes, size) : TTGRID_OK);
    return is_worker;
}

static uint64_t writes_of_thread(void) { return bus_writes; }

static void capture(enum ttg_capture_call call, uint32_t trace) { leave(ttg_board_capture(enter(), call, trace)); }

static void compiled(const char *folder)
{
    pthread_mutex_lock(&lock);
    if (board)
        ttg_host_build_ahead(&board->launcher, folder);
    leave(TTGRID_OK);
}

#pragma GCC visibility push(default)

void libttsim_init(void)
{
    static const struct ttg_device_calls calls = {write_to_worker, writes_of_thread, capture, compiled};
    enter();
    ttg_notes_attach(&calls);
    if (getenv(TTG_RUN_OPS_CSV) || getenv(TTG_RUN_OPTION "report"))
        ttg_notes_want_operands();
    leave(TTGRID_OK);
}

void libttsim_exit(void)
{
    pthread_mutex_lock(&lock);
    ttg_notes_attach(NULL);
    ttg_board_free(board);
    board = NULL;
    leave(TTGRID_OK);
}

/* No kernel reaches the host's memory. */
void libttsim_set_pci_dma_mem_callbacks(void *read, void *write) { (void)read, (void)write; }

/* A launch runs within the write that completes it. */
void libttsim_clock(uint32_t cycles) { (void)cycles; }

uint32_t libttsim_pci_config_rd32(uint32_t device, uint32_t offset)
{
    const uint32_t value = ttg_pci_config(&enter()->pci, device, offset);
    leave(TTGRID_OK);
    return value;
}

void libttsim_pci_mem_rd_bytes(uint64_t address, void *bytes, uint32_t size)
{
    leave(ttg_board_read_bus(enter(), address, bytes, size));
}

void libttsim_pci_mem_wr_bytes(uint64_t address, const void *bytes, uint32_t size)
{
    bus_writes++;
    leave(ttg_board_write_bus(enter(), address, bytes, size));
}

void libttsim_tile_rd_bytes(uint32_t x, uint32_t y, uint64_t address, void *bytes, uint32_t size)
{
    leave(ttg_board_read(enter(), (struct ttg_node_address){{x, y}, address}, bytes, size));
}

void libttsim_tile_wr_bytes(uint32_t x, uint32_t y, uint64_t address, const void *bytes, uint32_t size)
{
    leave(ttg_board_write(enter(), (struct ttg_node_address){{x, y}, address}, bytes, size));
}

#pragma GCC visibility pop
