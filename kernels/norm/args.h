/* What the builder of the norms shares with their three kernels. kernels/README.md has the whole picture.
 *
 * A core works through its tile rows in bands, a row in chunks, and a chunk in blocks that fit DST. Buffers are always
 * pushed and popped in whole bands, chunks or blocks, even short ones, so that no access straddles a buffer's end. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum norm_cb {
    NORM_CB_INPUT = 0,
    NORM_CB_RESIDUAL = 1,
    NORM_CB_SCALER = 2,
    NORM_CB_MASK = 3, /* ones in the columns of a ragged tile that hold values */
    NORM_CB_WEIGHT = 5,
    NORM_CB_BIAS = 6,
    NORM_CB_PARTIAL = 8,   /* statistics of this core's columns */
    NORM_CB_GATHERED = 10, /* other cores' statistics, for a worker to combine */
    NORM_CB_LINE = 11,     /* statistics of a line of cores, between two stages */
    NORM_CB_FINAL = 12,    /* a worker's share of the results */
    NORM_CB_OUTPUT = 16,
    NORM_CB_MEAN = 18,
    NORM_CB_SCALE = 19,   /* 1 / sqrt(variance + epsilon); with Welford, the mean and then that, for each row */
    NORM_CB_SCRATCH = 20, /* and the next: a block between two steps */
    NORM_CB_SUM = 23,     /* input + residual */
    NORM_CB_RECIPROCALS = 25,
    NORM_CB_TOTAL = 26,  /* a row's running total, always in float32 */
    NORM_CB_ANCHOR = 27, /* on the SFPU: the first tile of this core's part of a row */
};

/* All three only ever rise, so no signal can be lost or missed. */
enum norm_semaphore {
    NORM_SEM_ARRIVALS,     /* on the sender: cores with partials ready, and workers with results ready */
    NORM_SEM_PROGRESS,     /* from the sender: 2k - 1 when exchange k may gather, 2k when its results have landed */
    NORM_SEM_SECOND_STAGE, /* on workers of the first line: other lines with their statistics ready */
    NORM_SEMAPHORES,
};

enum norm_method { NORM_TWO_PASS, NORM_WELFORD, NORM_RMS };

struct norm_vector {
    uint32_t present, address, page_bytes;
    uint32_t page_values; /* of a row-major vector; 0 for a tiled one */
};

/* The compile-time arguments. The reader's go on with the accessors of input, residual, weight, bias and reciprocals;
 * the writer's with that of the output. */
struct norm_config {
    uint32_t method;
    uint32_t width, width_tiles; /* of the whole tensor */
    uint32_t shard_tiles;        /* the width of a shard, or 0 if the input is interleaved */
    uint32_t band_rows, chunk_tiles, block_tiles;
    uint32_t large;                                 /* a row is not kept, so each pass fetches it again */
    uint32_t output_on_shard;                       /* compute packs straight into the output tensor */
    uint32_t fp32_reduction;                        /* enforce_fp32_accumulation */
    uint32_t on_sfpu;                               /* the vector unit does all the arithmetic, in float32 */
    uint32_t reciprocal_count;                      /* 0 if Welford has no table */
    uint32_t epsilon, mean_factor, variance_factor; /* the bits of floats */

    /* A group's members share their rows. It is cut into lines, and has two stages if there are several. */
    uint32_t members, line_members;
    uint32_t workers, worker_rows; /* the first members of each line, and the rows of a band that each combines */

    uint32_t has_residual;
    uint32_t input_address, residual_address, output_address, reciprocal_address;
    struct norm_vector weight, bias;
};

/* The runtime arguments. The writer's go on with a norm_rectangle for each member and then, on the sender, with
 * rectangles that cover the others. */
struct norm_share {
    uint32_t first_row, rows; /* in tiles */
    uint32_t first_tile;
    uint32_t columns; /* in values, without padding */
    uint32_t member;  /* 0 is the sender */
    uint32_t rectangles;
};

enum {
    NORM_CONFIG_WORDS = sizeof(struct norm_config) / sizeof(uint32_t),
    NORM_SHARE_WORDS = sizeof(struct norm_share) / sizeof(uint32_t),
};

/* In NoC coordinates. It takes one word, so that the largest group fits the runtime arguments. */
union norm_rectangle {
    struct {
        uint32_t x0 : 6, y0 : 6, x1 : 6, y1 : 6, receivers : 8;
    };
    uint32_t word;
};

static inline uint32_t norm_min(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline uint32_t norm_div_up(uint32_t a, uint32_t b) { return a / b + (a % b != 0); }

static inline uint32_t norm_lines(const struct norm_config *config)
{
    return norm_div_up(config->members, config->line_members);
}

/* Tiles that hold one tile row's statistics. */
static inline uint32_t norm_statistic_tiles(const struct norm_config *config)
{
    return config->method == NORM_WELFORD ? 2 : 1;
}

/* Tiles of NORM_CB_PARTIAL and the results' buffers, and of NORM_CB_LINE and NORM_CB_FINAL. */
static inline uint32_t norm_band_tiles(const struct norm_config *config)
{
    return config->band_rows * norm_statistic_tiles(config);
}

static inline uint32_t norm_worker_tiles(const struct norm_config *config)
{
    return config->worker_rows * norm_statistic_tiles(config);
}

static inline uint32_t norm_gathered_tiles(const struct norm_config *config)
{
    uint32_t lines = norm_lines(config);
    return norm_worker_tiles(config) * (lines > config->line_members ? lines : config->line_members);
}

static inline uint32_t norm_reciprocal_tiles(const struct norm_config *config)
{
    return norm_div_up(config->reciprocal_count, 1024);
}
