/* Kernels that misbehave, and a sound job to run after them. Nothing here asserts, so a forked client may use it. */
#pragma once
#include "tests/support/support.h"

enum fault_kind {
    FAULT_WILD_POINTER,
    FAULT_STACK_OVERFLOW,
    FAULT_TRAP,
    FAULT_EXIT,
    FAULT_QUICK_EXIT,
    FAULT_ABORT,
    FAULT_ASSERT,
    FAULT_HANG,
    FAULT_SPIN,
    FAULT_DEAF,
    FAULT_SLEEP,
    FAULT_PRINT_FLOOD,
    FAULT_NOC_FLOOD,
    FAULT_WORKER_KILLED,
    FAULT_WORKER_STOPPED,
    FAULT_L1_SCRIBBLE,
    FAULT_CONTROL_SCRIBBLE,
    FAULT_KINDS,
};

struct fault {
    const char *name;
    const char *code;    /* of its first error; NULL if that is left to chance */
    const char *timeout; /* in seconds, for one that does not end by itself */
    const char *source;  /* one line of C, which may use `seed` */
};
extern const struct fault faults[FAULT_KINDS];

/* A file of one kernel that has every fault: its arguments are the kind and a seed. Fault k is on line fault_line(k).
 */
const char *fault_kernel_text(void);
static inline uint32_t fault_line(enum fault_kind kind) { return 100 + kind; }

/* Runs the fault on core (0,0), while core (1,0) waits for a semaphore that never comes. Bits 4 and 5 of the seed turn
 * on the checks and the trace. */
enum ttgrid_status run_fault(struct ttgrid_device *device, enum fault_kind kind, uint32_t seed,
                             struct ttgrid_result *result);
/* The code of the first error, or "". */
const char *first_error(const struct ttgrid_result *result);

/* A tensor of small whole numbers that follow from the seed. NULL on failure. */
struct ttgrid_tensor *seeded_tensor(struct ttgrid_device *device, enum ttgrid_memory memory, uint32_t seed);
bool holds_seeded_values(const struct ttgrid_tensor *tensor, uint32_t seed);

/* Runs a multicast matmul whose product is exact, and checks every value. Returns NULL, or what went wrong. */
const char *run_sound_job(struct ttgrid_device *device, uint32_t seed);

/* Writes fault.json and its kernel into the test's folder, for ttgrid-submit. The kernel prints "started" first. */
void write_fault_job(enum fault_kind kind);
