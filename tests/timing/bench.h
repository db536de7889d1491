/* A test bench for the time model, which takes events that a test writes. Each test has its own. */
#pragma once
#include "analysis/timing/replay.h"
#include "tests/support/support.h"

enum { BENCH_CB_PAGES = 2, BENCH_DATA = 0x20000, BENCH_FLAG = 0x10000 };

extern struct ttg_plan bench_plan;
extern const struct ttg_timing *bench_timing;

/* Empties the spool. Every processor of every core runs a kernel, and has every CB. */
void bench_start(const char *arch);
void bench_start_within(const char *arch, size_t max_bytes);

void bench_log(uint32_t core, uint32_t stream, struct ttg_event event);
#define LOG(core, stream, ...) bench_log(core, stream, (struct ttg_event){.kind = __VA_ARGS__})

/* Keeps the stream busy. */
void bench_delay(uint32_t core, uint32_t stream, uint32_t cycles);

/* These are on RISCV_0. */
void bench_issue(uint32_t core, struct ttg_request request);
void bench_barrier(uint32_t core, uint32_t stages);

uint64_t bench_l1(uint32_t core, uint32_t address);
uint64_t bench_dram(uint32_t bank);
uint64_t bench_rectangle(uint32_t start_core, uint32_t end_core, uint32_t address);

enum ttg_timing_fault bench_try(struct ttg_replay_options options);
/* In detail. It checks what timeline.h promises. */
const struct ttg_timeline *bench_replay(void);

/* From the stream's first call to its end. */
uint64_t bench_span(const struct ttg_timeline *timeline, uint32_t core, uint32_t stream);

#define ASSERT_NEAR(got, want, slack)                                                                                  \
    cr_assert_float_eq((double)(got), (double)(want), (double)(slack), "%s is %g, not %g", #got, (double)(got),        \
                       (double)(want))
