/* The unpacker. Every read of L1 by the compute engine starts here. */
#pragma once
#include "core/compute/engine.h"

/* Bytes of L1 that have been checked and logged, and the format in which the unpacker takes them. */
struct ttg_source {
    const uint8_t *bytes;
    uint32_t cb, address;
    uint32_t stride; /* from one tile or row to the next */
    const struct ttg_format_info *format;
};

/* Opens `count` tiles, `step` pages apart, starting `tile` pages after the read pointer. */
struct ttg_source ttg_open_tiles(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb, uint32_t tile,
                                 uint32_t count, uint32_t step);

/* Opens `rows` rows of `tiles` * 32 values. `first` counts the tiles' worth of values that come before them. */
struct ttg_source ttg_open_rows(struct ttg_engine *engine, uint32_t cb, uint32_t tiles, uint32_t first, uint32_t rows);

/* Fails unless the matrix unit can compute on the source's format. */
void ttg_require_floats(struct ttg_engine *engine, const struct ttg_source *source);

/* The format that a source has once it is in SrcA or SrcB. */
enum ttg_format ttg_register_format(const struct ttg_engine *engine, const struct ttg_source *source);

/* Unpacks an operand of the matrix unit. */
void ttg_unpack_operand(struct ttg_engine *engine, const struct ttg_source *source, enum ttg_broadcast broadcast,
                        uint32_t row, struct ttg_tile *out);

/* Takes one tile's bytes, in the source's format, to the values that a copy leaves in DST. */
void ttg_unpack_to_dst(struct ttg_engine *engine, const struct ttg_source *source, const void *bytes,
                       struct ttg_tile *out);
