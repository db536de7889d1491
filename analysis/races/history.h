/* The last accesses to each range of one memory: a core's L1 or a DRAM bank. Its size follows the memory that is in
 * use, and not the length of the run. */
#pragma once
#include "analysis/races/access.h"

enum { TTG_KEPT_READS = 3 };

struct ttg_interval {
    uint32_t start, end;
    struct ttg_access *write;
    struct ttg_access *rival; /* a write that is not ordered with that one; it matters only if the bytes are read */
    struct ttg_access *reads[TTG_KEPT_READS]; /* since the write */
    struct ttg_access **further; /* its own array of the reads that found no room there, one for each reader */
    uint32_t further_count;
};

struct ttg_history {
    struct ttg_chunk *regions[256]; /* each covers 16 MiB */
};

typedef void ttg_interval_visitor(void *context, struct ttg_interval *interval);

/* Visits intervals that cover exactly [start, end), in order, and afterwards joins those that have become alike. */
void ttg_history_update(struct ttg_heap *heap, struct ttg_history *history, uint32_t start, uint32_t end,
                        ttg_interval_visitor *visit, void *context);

/* Returns NULL if nothing has touched the address. */
const struct ttg_interval *ttg_history_at(const struct ttg_history *history, uint32_t address);

/* Visits every interval for the last time, unless visit is NULL. */
void ttg_history_free(struct ttg_history *history, ttg_interval_visitor *visit, void *context);
