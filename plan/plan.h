/* A placed program as the daemon has checked it, with the memory that it runs in. It is private to the daemon,
 * so the router and the analysis can trust it. It does not change during a run. */
#pragma once
#include "chip/pages.h"
#include "plan/ledger.h"
#include "proto/shared/park.h"
#include "proto/shared/segments.h"

enum { TTG_NAME_BYTES = 96, TTG_NO_KERNEL = UINT16_MAX };

/* A note on a region of memory: the tensor that lies there. */
struct ttg_buffer {
    uint32_t id;
    uint32_t address, bank_bytes;
    struct ttg_page_map map;
    char name[TTG_NAME_BYTES];
    bool adopted;          /* the client placed it, and looks after its memory */
    bool opaque;           /* its pages stand only for its extent */
    uint32_t format;       /* TTG_NO_FORMAT if its elements are unknown */
    uint32_t value_format; /* the same, but it may be known even then */
    bool tiled;
    struct ttg_tile_shape tile;
    uint32_t rank, shape[TTG_MAX_RANK];
    uint32_t padded_height; /* the rows that each matrix takes, or 0 for as few as its pages allow */
    bool filled;            /* by the host */
    bool padding_is_junk;   /* the host filled its padding with something that kernels may not rely on */
    struct ttg_ledger ledger;
};

static inline bool ttg_in_dram(const struct ttg_buffer *buffer) { return ttg_is_dram(buffer->map.memory); }

/* Sorted by address. Only adopted buffers in L1 that have no core in common may overlap. */
struct ttg_buffers {
    struct ttg_buffer **items;
    uint32_t count;
    bool may_overlap;
};

/* How many buffers begin at or below that address. */
uint32_t ttg_buffers_up_to(const struct ttg_buffers *buffers, uint64_t address);

/* A buffer that holds that address in any bank, or NULL. */
struct ttg_buffer *ttg_buffer_at(const struct ttg_buffers *buffers, uint64_t address);

/* The one that holds it in this DRAM bank or on this core, or NULL. */
struct ttg_buffer *ttg_buffer_in_bank(const struct ttg_buffers *buffers, uint32_t bank, uint64_t address);

/* One client's memory, as the daemon maps it. */
struct ttg_memory_view {
    uint8_t *l1, *dram;
    struct ttg_buffers l1_buffers, dram_buffers;
    struct ttg_dram_in_play *dram_in_play;
    bool dram_is_all_noted; /* even to a program with raw memory, DRAM where no buffer lies is vacant */
};

/* The buffers of L1 and then those of DRAM. NULL past the end. */
struct ttg_buffer *ttg_buffer_number(const struct ttg_memory_view *memory, uint32_t index);

struct ttg_kernel_plan {
    const char *source;
    const char *module;
    enum ttg_processor processor;
    uint32_t noc;
    bool dynamic_noc; /* it may share a NoC with its core's other processor */
    bool stock;       /* tt-metal ships it, so what it does works on a chip */
    struct ttg_compute_config compute;
};

struct ttg_region {
    uint32_t address, bytes;
};

struct ttg_core_plan {
    uint16_t kernels[TTG_PROCESSORS];
    uint16_t arg_counts[TTG_PROCESSORS];
    uint32_t cbs_end; /* the first address above the CBs that are not on tensors */
    struct ttg_cb_config cbs[TTG_MAX_CBS];
    uint32_t scratch_count;
    struct ttg_region scratch[TTG_MAX_SCRATCH];
};

struct ttg_plan {
    const struct ttg_chip *chip; /* with the program's order of L1 banks */
    const struct ttg_memory_view *memory;
    struct ttg_launch_options options;
    uint64_t shuffle_seed;
    bool raw_memory;                     /* kernels may reach memory that no buffer describes */
    uint32_t semaphores[TTG_SEMAPHORES]; /* for ttg_semaphore_address */
    uint32_t kernel_count;
    struct ttg_kernel_plan kernels[TTG_MAX_KERNELS];
    struct ttg_core_plan cores[TTG_MAX_CORES];
    uint8_t *control; /* the control segment, which cannot be trusted */
};

static inline struct ttg_hub *ttg_plan_hub(const struct ttg_plan *plan) { return (struct ttg_hub *)plan->control; }

static inline struct ttg_core_view ttg_plan_core(const struct ttg_plan *plan, uint32_t core)
{
    return (struct ttg_core_view){
        .block = (struct ttg_core_block *)(plan->control + ttg_block_offset(core)),
        .hub = ttg_plan_hub(plan),
        .l1 = (uintptr_t)plan->memory->l1 + ttg_l1_offset(plan->chip, core),
        .l1_bytes = plan->chip->arch->l1_bytes,
    };
}

static inline bool ttg_runs(const struct ttg_plan *plan, uint32_t core, uint32_t processor)
{
    return plan->cores[core].kernels[processor] != TTG_NO_KERNEL;
}

static inline bool ttg_core_runs(const struct ttg_plan *plan, uint32_t core)
{
    return ttg_runs(plan, core, TTG_RISCV_0) || ttg_runs(plan, core, TTG_RISCV_1) || ttg_runs(plan, core, TTG_COMPUTE);
}

/* The tensor that this core holds at that address, or NULL. */
const struct ttg_buffer *ttg_l1_buffer_at(const struct ttg_plan *plan, uint32_t core, uint64_t address);

/* The CB at that address, or TTG_MAX_CBS. Of several, it is the one that ends last. */
uint32_t ttg_plan_cb_at(const struct ttg_plan *plan, uint32_t core, uint64_t address);

/* The semaphore whose slot holds that address, or TTG_SEMAPHORES. */
uint32_t ttg_plan_semaphore_at(const struct ttg_plan *plan, uint64_t address);

/* The scratch memory of this core that holds that address, or NULL. */
const struct ttg_region *ttg_plan_scratch_at(const struct ttg_plan *plan, uint32_t core, uint64_t address);

/* Where the first scratch memory or tensor above this core's CBs begins, or the end of L1. */
uint32_t ttg_plan_above_cbs(const struct ttg_plan *plan, uint32_t core);

/* Phrases for findings. */
struct ttg_phrase {
    char text[160];
};

/* "core (3,0)" */
struct ttg_phrase ttg_core_phrase(const struct ttg_plan *plan, uint32_t core);

/* "page 3 of CB 0", "semaphore 2", "page 17 of tensor x" or "L1 address 0x20000" */
struct ttg_phrase ttg_l1_phrase(const struct ttg_plan *plan, uint32_t core, uint64_t address);
struct ttg_phrase ttg_dram_phrase(const struct ttg_plan *plan, uint32_t bank, uint64_t address);
