#include "client/metal/device/link.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "client/lib/known_modules.h"
#include "client/metal/observer/notes.h"
#include "client/metal/run/environment.h"
#include "client/metal/run/litter.h"
#include "proto/shared/segments.h"

/* Pages are asked for in pieces that grow while the host goes on through a bank. */
enum { SMALLEST_PIECE = 64 << 10, LARGEST_PIECE = 1 << 20 };

enum ttgrid_status ttg_link_open(struct ttg_daemon_link *link, struct ttg_xy grid)
{
    ttg_remove_host_litter();
    const struct ttgrid_device *device = link->device;
    if (ttg_device_check(device) == TTGRID_OK && device->chip.grid.x == grid.x && device->chip.grid.y == grid.y)
        return TTGRID_OK;
    ttg_link_close(link);
    ttgrid_set_ints(link->options, "device_grid", (const int64_t[]){grid.x, grid.y}, 2);
    const enum ttgrid_status status = ttgrid_device_open(link->options, &link->device);
    if (status != TTGRID_OK)
        return status;
    ttg_notes_restart();
    /* Only a build tells which files a saved job needs. */
    if (!getenv(TTG_RUN_SAVE_FAILED))
        link->device->known_modules = ttg_known_modules_new();
    return TTGRID_OK;
}

void ttg_link_close(struct ttg_daemon_link *link)
{
    ttgrid_device_close(link->device);
    *link = (struct ttg_daemon_link){.options = link->options};
}

/* Touching a page that a full /dev/shm cannot provide, even to read it, would be SIGBUS. */
static enum ttgrid_status back(struct ttgrid_device *device, bool dram, uint32_t bank, uint8_t *base,
                               struct ttg_backed_range wanted, struct ttg_backed_range *backed)
{
    const bool goes_on = wanted.start >= backed->start && wanted.start <= backed->end;
    const uint64_t ahead = goes_on ? MIN((backed->end - backed->start) / 4, LARGEST_PIECE) : 0;
    const uint64_t start = goes_on ? backed->end : wanted.start - wanted.start % SMALLEST_PIECE;
    const uint64_t end = MIN(ttg_round_up(wanted.end + ahead, SMALLEST_PIECE),
                             dram ? device->chip.arch->dram_bank_bytes : device->chip.arch->l1_bytes);
    /* The daemon has a way for a Linux before 5.14, and otherwise says what is short. */
    if (madvise(base + start, end - start, MADV_POPULATE_WRITE) < 0) {
        const enum ttgrid_status status = ttg_device_open_raw(device, dram, bank, (uint32_t)start, end - start, false);
        if (status != TTGRID_OK)
            return status;
    }
    *backed = (struct ttg_backed_range){goes_on ? backed->start : start, end};
    return TTGRID_OK;
}

enum ttgrid_status ttg_link_reach(struct ttg_daemon_link *link, bool dram, uint32_t bank, uint32_t address,
                                  uint32_t size, uint8_t **bytes)
{
    struct ttgrid_device *device = link->device;
    /* The check's own test for a forked child would cost a system call for each page. */
    if (!device || device->lost || device->socket < 0)
        return ttg_device_check(device);
    uint8_t *base =
        dram ? device->dram + ttg_dram_offset(&device->chip, bank) : device->l1 + ttg_l1_offset(&device->chip, bank);
    struct ttg_backed_range *backed = dram ? &link->dram[bank] : &link->l1[bank];
    const struct ttg_backed_range wanted = {address, (uint64_t)address + size};
    *bytes = base + address;
    if (wanted.start >= backed->start && wanted.end <= backed->end)
        return TTGRID_OK;
    return back(device, dram, bank, base, wanted, backed);
}

void ttg_link_end_launch(struct ttg_daemon_link *link)
{
    ttg_notes_launched(link->device);
    memset(link->dram, 0, sizeof link->dram);
}
