/* What chlkc_descriptors.h, which tt-metal generates for each build, says of the buffers and of the compute engine. */
#pragma once
#include "chip/arch.h"
#include "chip/format.h"
#include "client/lib/status.h"

struct ttg_cb_descriptor {
    uint32_t format, unpacked_format, format_before_packing;
    uint32_t tile_height, tile_width, tile_bytes, face_rows, faces;
};

struct ttg_descriptors {
    struct ttg_cb_descriptor cbs[TTG_MAX_CBS];
    uint32_t cb_count;
    uint32_t phases; /* from 1 to 4. This and the rest are read only for a compute kernel. */
    bool approximate, wide_dst, full_sync;
};

enum ttgrid_status ttg_descriptors_parse(const char *text, bool compute, struct ttg_descriptors *descriptors);

/* Reads a number of 32 bits, after any blanks, and moves past it and its suffix. */
bool ttg_take_word(const char **text, uint32_t *word);
