/* What convert_to_chw's builder and kernels agree on. The one runtime argument is the number of tiles on the core. */
#pragma once
#include <stdint.h>

enum { CHW_CB_IN = 0, CHW_CB_OUT = 1, CHW_CB_TRANSPOSED = 2 };
enum { CHW_LARGEST_BATCH = 8 };

/* The compile-time arguments. */
enum {
    CHW_ARG_BATCH,          /* tiles in DST at once */
    CHW_ARG_CHANNELS,       /* rows of the output */
    CHW_ARG_ROW_BYTES,      /* from one row of the output's shard to the next */
    CHW_ARG_UNPACK_TO_DEST, /* the input bypasses the source registers, and keeps all 32 bits */
    CHW_ARG_COUNT,
};

/* Whole batches come first, then single tiles, so no push straddles the end of the buffer. */
static inline uint32_t chw_next_count(uint32_t tiles_left, uint32_t batch) { return tiles_left >= batch ? batch : 1; }
