#include "client/metal/observer/notes.h"

bool ttg_notes_know_buffers(void) { return false; }

void ttg_notes_host_wrote(const struct ttg_chip *chip, bool dram, uint32_t bank, uint64_t address)
{
    (void)chip, (void)dram, (void)bank, (void)address;
}

enum ttgrid_status ttg_notes_update(struct ttgrid_device *device) { return ttg_device_check(device); }

void ttg_notes_restart(void) {}

bool ttg_notes_in_l1_buffer(const struct ttg_chip *chip, uint32_t core, uint32_t address)
{
    (void)chip, (void)core, (void)address;
    return false;
}

void ttg_notes_operation(struct ttg_operation_note *operation) { *operation = (struct ttg_operation_note){0}; }
