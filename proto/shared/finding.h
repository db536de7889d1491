/* The kinds of finding, and a finding as it is recorded, before its sites are turned into source lines. */
#pragma once
#include <stdint.h>

enum ttg_level { TTG_ERROR, TTG_WARNING, TTG_NOTE, TTG_LEVELS };

enum ttg_code {
    TTG_CB_STARVED,
    TTG_PADDING_LEAK,
    TTG_BUFFER_OVERRUN,
    TTG_FORMAT_MISMATCH,
    TTG_NOC_MISALIGNED,
    TTG_NOC_PENDING_AT_EXIT,
    TTG_UNINIT_READ,
    TTG_WRONG_INDEX,
    TTG_ARG_MISMATCH,
    TTG_NOC_SOURCE_REUSED,
    TTG_INIT_MISMATCH,
    TTG_PRECISION_LOSS,
    TTG_L1_OVERFLOW,
    TTG_CB_NEVER_FREED,
    TTG_DST_OUT_OF_RANGE,
    TTG_NOC_READ_EARLY,
    TTG_SIGNAL_BEFORE_DATA,
    TTG_L1_ACC_MISUSE,
    TTG_CB_OUTSIDE_WINDOW,
    TTG_SEM_LOST_UPDATE,
    TTG_MCAST_DEST_COUNT,
    TTG_CB_WRAP_STRADDLE,
    TTG_L1_RACE,
    TTG_CB_BAD_CONFIG,
    TTG_NOC_BAD_TARGET,
    TTG_DST_HANDSHAKE,
    TTG_TRISC_MISMATCH,
    TTG_VECTOR_MISUSE,
    TTG_SEM_STUCK,
    TTG_STACK_OVERFLOW,
    TTG_NOC_LINKED_OPEN,
    TTG_CB_LEFT_OPEN,
    TTG_DIVISION_BY_ZERO,
    TTG_NOC_SHARED,
    TTG_SEM_STALE,
    TTG_UNALIGNED_ACCESS,
    TTG_HEAP_USE,
    TTG_FLOAT_OUT_OF_RANGE,
    TTG_NON_FINITE,
    TTG_KERNEL_CRASH,
    TTG_KERNEL_ASSERT,
    TTG_TIMEOUT,
    TTG_UNSUPPORTED,
    TTG_WORKER_LOST,
    TTG_CODES,
};

enum ttg_processor { TTG_RISCV_0, TTG_RISCV_1, TTG_COMPUTE, TTG_PROCESSORS, TTG_DATA_MOVERS = TTG_COMPUTE };

extern const char *const ttg_processor_names[TTG_PROCESSORS];

/* A call in the kernel that a thread runs. */
struct ttg_site {
    uint16_t core, processor;
    uint32_t offset; /* the return address, from the start of the kernel's module; 0 if it is unknown */
};

enum { TTG_FINDING_SITES = 4, TTG_FINDING_CALLERS = 6, TTG_FINDING_TEXT = 600 };

/* In text, {0} to {3} stand for the file and line of those sites. The first site is the one to blame. A worker
 * knows only its own core, so the daemon replaces {args} with a sentence on the arguments of the kernel's other cores,
 * {cb N} with one on where that CB is declared, and {sharded N} with the name of the tensor at that address. */
struct ttg_finding {
    uint32_t code, level;
    uint64_t time_ns; /* causes sort before their consequences */
    uint32_t site_count;
    struct ttg_site sites[TTG_FINDING_SITES];
    uint32_t callers[TTG_FINDING_CALLERS]; /* the offsets of the calls that led to the first site, and then zeros */
    char text[TTG_FINDING_TEXT];
};

static inline const char *ttg_plural(uint64_t count) { return count == 1 ? "" : "s"; }
