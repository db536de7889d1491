/* What has been said about a tensor. Each part is valid alone; geometry.h checks that they fit together. */
#pragma once
#include "chip/format.h"
#include "client/lib/status.h"

struct ttgrid_spec {
    uint32_t said; /* a bit for each ttgrid_part */
    uint32_t rank, shape[TTGRID_MAX_RANK];
    enum ttgrid_dtype dtype;
    enum ttgrid_layout layout;
    struct ttg_tile_shape tile;
    enum ttgrid_memory memory;
    struct ttgrid_range *ranges;
    size_t range_count;
    uint32_t shard_height, shard_width;
    enum ttgrid_orientation orientation;
    float pad;
    uint32_t address; /* that is asked for, or 0 */
    char name[64];
    struct ttg_sticky error;
};

static inline bool ttg_memory_is_sharded(enum ttgrid_memory memory) { return memory >= TTGRID_HEIGHT_SHARDED; }

/* The first error of spec. NULL is the spec of a constructor that ran out of memory. */
enum ttgrid_status ttg_spec_check(const struct ttgrid_spec *spec);
/* A tile's worth of a tensor's row-major values. */
struct ttg_spec_window {
    size_t first, stride;
    uint32_t rows, columns;
};
/* Steps through windows in which values share the exponents that they do in the tensor. Start with one of zeros. */
bool ttg_next_window(const struct ttgrid_spec *spec, struct ttg_spec_window *window);
/* Writes what the tensor would hold of the window's values to `held`, whose rows start `stride` values apart. */
void ttg_round_window(const struct ttgrid_spec *spec, const struct ttg_spec_window *window, const float *values,
                      float *held, size_t stride);

/* Writes "[2, 64, 32]". */
void ttg_format_shape(char *text, size_t size, const uint32_t *shape, size_t rank);
