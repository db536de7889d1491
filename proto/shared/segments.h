/* A client's two sparse shared-memory segments: the L1 of every core, and the DRAM banks.
 *
 * The first half of each is the data. The second half is its shadow plane, one byte for each byte of data, where
 * zero means defined. Only checked runs touch it. */
#pragma once
#include <stddef.h>

#include "chip/arch.h"

/* What the firmware keeps in L1. It lies higher than on a chip, because Linux maps nothing below 64 KiB. */
enum {
    TTG_L1_MAPPED_FROM = 0x10000,
    TTG_L1_ZEROS = 0x10000,
    TTG_L1_ZEROS_BYTES = 512,
    TTG_L1_WALL_CLOCK = 0x10300,
    /* The vector unit's random generators run on from launch to launch. Here each client has its own. */
    TTG_L1_RANDOM = 0x10380,
    TTG_L1_SEMAPHORES = 0x10400,
    TTG_L1_SEMAPHORE_STRIDE = 16,
    TTG_L1_ARGS = 0x10800,
    TTG_L1_ARGS_LEAST = 0x600, /* the room for one thread's arguments, however few */
    TTG_L1_ARGS_GAP = 128,     /* after its own and after the common ones, so that a read past them can be told */
    TTG_L1_FIRMWARE_END =
        TTG_L1_ARGS + 3 * TTG_L1_ARGS_LEAST, /* many arguments go on from here, where a chip has code */
};

/* Arguments that do not fit below the circular buffers lie in the first 64 KiB, as they do on a chip. Kernels find
 * those bytes at this address. */
enum { TTG_L1_LOW_ALIAS = 0x8000000 };

/* A worker's stacks, and the modules of users' kernels, have addresses of 32 bits too. Each processor has a share of
 * the latter, so that the kernels of one program never meet. */
enum { TTG_STACK_SPACE = 0x44000000, TTG_MODULE_SPACE = 0x48000000, TTG_MODULE_SHARE = 0x10000000 };

/* placed has the addresses that a program gave its semaphores, and 0 for the others. */
static inline uint32_t ttg_semaphore_address(const uint32_t placed[TTG_SEMAPHORES], uint32_t id)
{
    return placed[id] ? placed[id] : TTG_L1_SEMAPHORES + id * TTG_L1_SEMAPHORE_STRIDE;
}

/* Offsets of address 0 of a core or bank. */
static inline size_t ttg_l1_offset(const struct ttg_chip *chip, uint32_t core)
{
    return (size_t)core * ttg_round_up(chip->arch->l1_bytes, TTG_L1_MAPPED_FROM);
}

static inline size_t ttg_dram_offset(const struct ttg_chip *chip, uint32_t bank)
{
    return (size_t)bank * chip->arch->dram_bank_bytes;
}

/* The size of the data, and so the offset of the shadow plane. */
static inline size_t ttg_l1_plane_bytes(const struct ttg_chip *chip) { return ttg_l1_offset(chip, chip->cores); }

static inline size_t ttg_dram_plane_bytes(const struct ttg_chip *chip)
{
    return ttg_dram_offset(chip, chip->arch->dram_banks);
}
