#include "analysis/timing/store.h"

#include <stdlib.h>
#include <string.h>

#include "chip/array.h"

enum { FIRST_ITEMS = 16, CHUNK_ITEMS = 128 };

static bool spend(struct ttg_budget *budget, size_t bytes)
{
    if (bytes > budget->bytes_left) {
        budget->fault = TTG_TIMING_TOO_LONG;
        return false;
    }
    budget->bytes_left -= bytes;
    return true;
}

static void *checked(struct ttg_budget *budget, void *memory)
{
    if (!memory)
        budget->fault = TTG_TIMING_NO_MEMORY;
    return memory;
}

void *ttg_budget_alloc(struct ttg_budget *budget, size_t bytes)
{
    return spend(budget, bytes) ? checked(budget, calloc(1, bytes)) : NULL;
}

bool ttg_make_room(struct ttg_budget *budget, void *array, size_t count, size_t item_bytes)
{
    if (count < ttg_array_capacity(count))
        return true;
    return spend(budget, (ttg_array_capacity(count + 1) - count) * item_bytes) &&
           checked(budget, ttg_array_grow(array, item_bytes, count, 1) ? array : NULL);
}

static void push(void **list, void *item)
{
    memcpy(item, list, sizeof *list);
    *list = item;
}

static void *pop(void **list)
{
    void *item = *list;
    memcpy(list, item, sizeof *list);
    return item;
}

void *ttg_pool_take(struct ttg_pool *pool, struct ttg_budget *budget)
{
    if (!pool->free_items) {
        uint8_t *chunk = ttg_budget_alloc(budget, sizeof(void *) + CHUNK_ITEMS * pool->item_bytes);
        if (!chunk)
            return NULL;
        push(&pool->chunks, chunk);
        for (size_t i = CHUNK_ITEMS; i-- > 0;)
            push(&pool->free_items, chunk + sizeof(void *) + i * pool->item_bytes);
    }
    return pop(&pool->free_items);
}

void ttg_pool_give(struct ttg_pool *pool, void *item) { push(&pool->free_items, item); }

void ttg_pool_free(struct ttg_pool *pool)
{
    while (pool->chunks)
        free(pop(&pool->chunks));
}

static uint64_t word_of(const void *key, size_t offset)
{
    uint64_t word;
    memcpy(&word, (const uint8_t *)key + offset, sizeof word);
    return word;
}

static bool has_key(const struct ttg_table *table, uint32_t number, const void *key)
{
    uint64_t difference = 0;
    for (size_t offset = 0; offset < table->key_bytes; offset += sizeof difference)
        difference |= word_of(ttg_table_item(table, number), offset) ^ word_of(key, offset);
    return difference == 0;
}

/* The slot that holds the key, or the empty one that it belongs in. */
static uint32_t *slot_of(const struct ttg_table *table, const void *key)
{
    uint64_t hash = 0;
    for (size_t offset = 0; offset < table->key_bytes; offset += sizeof hash)
        hash = (hash << 23 | hash >> 41) + word_of(key, offset) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
    for (hash = hash * 0x9E3779B97F4A7C15 >> 32;; hash++) {
        uint32_t *slot = &table->slots[hash & (table->slot_count - 1)];
        if (*slot == 0 || has_key(table, *slot - 1, key))
            return slot;
    }
}

uint32_t ttg_table_find(const struct ttg_table *table, const void *key)
{
    return table->count == 0 ? TTG_NO_ITEM : *slot_of(table, key) - 1;
}

static bool grow_slots(struct ttg_table *table, struct ttg_budget *budget)
{
    uint32_t slot_count = table->slot_count ? 2 * table->slot_count : 4 * FIRST_ITEMS;
    uint32_t *slots = ttg_budget_alloc(budget, slot_count * sizeof *slots);
    if (!slots)
        return false;
    free(table->slots);
    budget->bytes_left += table->slot_count * sizeof *slots;
    table->slots = slots;
    table->slot_count = slot_count;
    for (uint32_t number = 0; number < table->count; number++)
        *slot_of(table, ttg_table_item(table, number)) = number + 1;
    return true;
}

uint32_t ttg_table_add(struct ttg_table *table, struct ttg_budget *budget, const void *key)
{
    uint32_t number = ttg_table_find(table, key);
    if (number != TTG_NO_ITEM)
        return number;
    if (2 * table->count >= table->slot_count && !grow_slots(table, budget))
        return TTG_NO_ITEM;
    if (!ttg_make_room(budget, &table->items, table->count, table->item_bytes))
        return TTG_NO_ITEM;
    number = table->count++;
    memset(ttg_table_item(table, number), 0, table->item_bytes);
    memcpy(ttg_table_item(table, number), key, table->key_bytes);
    *slot_of(table, key) = number + 1;
    return number;
}

void ttg_table_free(struct ttg_table *table)
{
    free(table->items);
    free(table->slots);
}
