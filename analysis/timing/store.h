/* Containers that draw on one budget, so that no program can make the time model exhaust the host. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TTG_TIMING_MAX_MIB = 1024,
    TTG_TIMING_MAX_DETAILS = 3000000, /* spans, zones, transfers and CB levels in a timeline */
};

enum ttg_timing_fault {
    TTG_TIMING_OK,
    TTG_TIMING_TOO_LONG,
    TTG_TIMING_TOO_DETAILED,
    TTG_TIMING_NO_MEMORY,
    TTG_TIMING_CANCELLED,
};

struct ttg_budget {
    size_t bytes_left;
    enum ttg_timing_fault fault; /* why a call below failed */
};

/* Zeroed memory for the caller to free, or NULL. */
void *ttg_budget_alloc(struct ttg_budget *budget, size_t bytes);

/* array is the address of a pointer to count items, which only this function has allocated. Makes room for one more. */
bool ttg_make_room(struct ttg_budget *budget, void *array, size_t count, size_t item_bytes);

/* Items of one size that never move. Set item_bytes, a multiple of 8, and zero the rest. */
struct ttg_pool {
    size_t item_bytes;
    void *free_items, *chunks;
};

/* The item is not zeroed. Returns NULL on failure. */
void *ttg_pool_take(struct ttg_pool *pool, struct ttg_budget *budget);
void ttg_pool_give(struct ttg_pool *pool, void *item);
void ttg_pool_free(struct ttg_pool *pool);

/* Numbers distinct keys from 0. An item is its key, then the owner's data. Set both sizes, multiples of 8, and zero the
 * rest. Adding an item may move the others. */
struct ttg_table {
    size_t key_bytes, item_bytes;
    uint8_t *items;
    uint32_t *slots; /* an item's number plus one */
    uint32_t count, slot_count;
};

#define TTG_NO_ITEM UINT32_MAX

uint32_t ttg_table_find(const struct ttg_table *table, const void *key);
/* Finds the key, or adds it with zeroed data. Returns TTG_NO_ITEM on failure. */
uint32_t ttg_table_add(struct ttg_table *table, struct ttg_budget *budget, const void *key);
void ttg_table_free(struct ttg_table *table);

static inline void *ttg_table_item(const struct ttg_table *table, uint32_t number)
{
    return table->items + number * table->item_bytes;
}
