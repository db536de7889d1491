/* From a buffer as tt-metal has it to a note for the daemon. */
#pragma once
#include "client/metal/observer/observer.h"
#include "proto/wire/ttgrid.pb-c.h"

/* `note` points into the rest. */
struct ttg_description {
    Ttg__Notes__Note note;
    Ttg__Buffer buffer;
    Ttg__TileShape tile;
    char name[128];
    uint32_t shape[TTG_MAX_RANK], banks[TTG_MAX_CORES];
    uint32_t page_in_slot[];
};

/* What does not add up is left out of the note. Returns NULL for a buffer that is not on this chip, or if memory is
 * short. The caller frees it. */
struct ttg_description *ttg_describe_buffer(const struct ttg_chip *chip, const struct ttg_seen_buffer *seen);

/* A DRAM bank or a core's index, or TTG_MAX_CORES if the chip has no such bank. */
uint32_t ttg_bank_number(const struct ttg_chip *chip, bool dram, struct ttg_xy bank);
