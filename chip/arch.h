/* The facts of each architecture, and the coordinates of a chip that is opened with a given grid. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "chip/timing.h"

enum {
    TTG_MAX_CORES = 130,
    TTG_MAX_GRID_SIDE = 13,
    TTG_MAX_DRAM_BANKS = 12,
    TTG_MAX_CBS = 64,
    TTG_NOCS = 2,
    TTG_SEMAPHORES = 16,
    TTG_MAX_RUNTIME_ARGS = 4094, /* a kernel's own and common arguments together */
    TTG_L1_ALIGNMENT = 16,
};

struct ttg_xy {
    uint32_t x, y;
};

/* A place where DRAM answers. */
struct ttg_dram_node {
    struct ttg_xy address; /* as written in an address for NoC 0 */
    struct ttg_xy physical;
    uint32_t first_bank;
};

/* The SFPU's multiply-adds differ in their NaNs, their zeros and a sticky bit (chip/sfpu/mad.h). */
enum ttg_mad_kind { TTG_MAD_WORMHOLE, TTG_MAD_BLACKHOLE };

struct ttg_arch {
    const char *name;  /* "wormhole" */
    const char *title; /* "Wormhole" */
    struct ttg_xy torus;
    struct ttg_xy default_grid, max_grid;
    uint8_t physical_x[TTG_MAX_GRID_SIDE], physical_y[TTG_MAX_GRID_SIDE]; /* by logical column and row */
    uint8_t virtual_x[TTG_MAX_GRID_SIDE], virtual_y[TTG_MAX_GRID_SIDE];
    uint32_t raw_coordinates_below; /* smaller coordinates are not translated, so NoC 1 mirrors them */

    uint32_t l1_bytes;
    uint32_t l1_first_free; /* where circular buffers start */
    uint32_t cbs;
    uint32_t data_movement_local_bytes, compute_local_bytes; /* a processor's stack and globals */
    uint16_t
        firmware_local_bytes[5]; /* the least that the firmware takes of them: RISCV_0, RISCV_1, unpack, math, pack */

    uint32_t dram_banks;
    uint32_t dram_bank_bytes;
    uint32_t dram_banks_per_node;
    uint32_t dram_first_free;
    uint32_t dram_alignment; /* of buffers and of reads */
    uint32_t dram_node_count;
    const struct ttg_dram_node *dram_nodes;
    uint8_t dram_bank_node[TTG_NOCS][TTG_MAX_DRAM_BANKS]; /* the node that tt-metal uses, as an index of dram_nodes */

    uint32_t flit_bytes, max_packet_bytes;
    bool one_packer;         /* and not one for each face */
    bool has_fp8;            /* its unpacker and packer know Fp8_e4m3 */
    bool implied_formats;    /* each source register has the format of what was unpacked to it */
    bool narrow_fast_tilize; /* it cuts Float32 to bfloat16 */
    bool matmul_pairs_lines; /* the library multiplies two rows or columns of a block at a time */
    bool accumulate_defect;  /* the matrix unit turns a sum of -1 ulp into -2^27 ulps */
    enum ttg_mad_kind mad;
    const struct ttg_timing *timing;
};

/* The last entry is NULL. */
extern const struct ttg_arch *const ttg_archs[];

/* Matches in any letter case. Returns NULL for an unknown name. */
const struct ttg_arch *ttg_arch_find(const char *name);

/* Cores are numbered row by row. Those outside the grid behave as harvested ones. */
struct ttg_chip {
    const struct ttg_arch *arch;
    struct ttg_xy grid;
    uint32_t cores;
    uint8_t core_of_l1_bank[TTG_MAX_CORES];
    uint8_t l1_bank_of_core[TTG_MAX_CORES];
};

/* Returns false if the grid is empty or larger than the architecture's. */
bool ttg_chip_init(struct ttg_chip *chip, const struct ttg_arch *arch, struct ttg_xy grid);

static inline uint32_t ttg_core_index(const struct ttg_chip *chip, struct ttg_xy logical)
{
    return logical.y * chip->grid.x + logical.x;
}

static inline struct ttg_xy ttg_core_logical(const struct ttg_chip *chip, uint32_t core)
{
    return (struct ttg_xy){core % chip->grid.x, core / chip->grid.x};
}

struct ttg_xy ttg_core_virtual(const struct ttg_chip *chip, uint32_t core);
struct ttg_xy ttg_core_physical(const struct ttg_chip *chip, uint32_t core);

static inline uint64_t ttg_divide_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
static inline uint64_t ttg_round_up(uint64_t value, uint64_t unit) { return ttg_divide_up(value, unit) * unit; }
