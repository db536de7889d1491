/* The router's part in definedness: marks go where their bytes go, and writes to tensors are compared with what they
 * replace. */
#pragma once
#include "noc/transfer.h"

/* The marks of the bytes that ttg_transfer_source gives, or NULL if they are all defined. */
const uint8_t *ttg_source_marks(const struct ttg_router *router, const struct ttg_transfer *transfer);

/* One destination of a transfer. */
struct ttg_landing {
    bool dram;
    uint32_t bank; /* or core */
    uint64_t address;
    uint8_t *data; /* where the daemon maps it */
};

/* Stores marks, or zeros if it is NULL, for the transfer's bytes at a destination. Then it stores source there, unless
 * that is NULL. */
void ttg_land_with_marks(const struct ttg_router *router, const struct ttg_transfer *transfer,
                         struct ttg_landing landing, const uint8_t *source, const uint8_t *marks);

/* For a program without marks: notes that those of the DRAM tensors in the transfer's way no longer hold. */
void ttg_note_unchecked_write(const struct ttg_router *router, const struct ttg_transfer *transfer);
