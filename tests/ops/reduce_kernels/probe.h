/* The common runtime arguments of the kernels that try each mode of the reduce helper. */
#pragma once
#include <stdint.h>

enum { PROBE_IN, PROBE_SCALER, PROBE_ACCUMULATOR, PROBE_OUT, PROBE_DECOY };

struct probe {
    uint32_t pool, dim, input, reconfig;
    uint32_t rows, columns, batches;
    uint32_t first_tile, row_stride, batch_stride, column_chunk;
    uint32_t last_count;  /* of the rows or columns in each result's last tile */
    uint32_t calls;       /* more than one accumulate */
    uint32_t plain_first; /* the first call is made without accumulation */
    uint32_t shared_init; /* only the first call inits, and only the last uninits */
    uint32_t dst, dst32, doubled;
    uint32_t tiles_per_call, address;
};
