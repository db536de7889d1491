#include "core/compute/vector/repeats.h"

#include <string.h>

#include "core/checks/vector_names.h"

enum { MOST_REPEATS = 64, MOST_ENTRIES = 1 << 15, KNOWN_NAMES = 13 };

static struct repeat {
    struct ttg_repeat_key key;
    uint32_t first, count;
} repeats[MOST_REPEATS];
static struct ttg_listed entries[MOST_ENTRIES];
static uint32_t repeat_count, entry_count;

static struct known_name {
    const char *name;
    bool is_elementwise;
} known_names[KNOWN_NAMES];

void ttg_repeats_forget(void)
{
    repeat_count = entry_count = 0;
    memset(known_names, 0, sizeof known_names);
}

bool ttg_repeats_allow(const char *name)
{
    struct known_name *known = &known_names[(uintptr_t)name % KNOWN_NAMES];
    if (known->name != name)
        *known = (struct known_name){name, ttg_vector_is_elementwise(name)};
    return known->is_elementwise;
}

uint32_t ttg_repeats_copy(const struct ttg_repeat_key *key, struct ttg_listed *list, uint32_t capacity)
{
    for (const struct repeat *repeat = repeats; repeat < repeats + repeat_count; repeat++) {
        if (memcmp(&repeat->key, key, sizeof *key) == 0 && key->start + repeat->count <= capacity) {
            memcpy(&list[key->start], &entries[repeat->first], repeat->count * sizeof *list);
            return repeat->count;
        }
    }
    return 0;
}

void ttg_repeats_keep(const struct ttg_repeat_key *key, const struct ttg_listed *list, uint32_t end)
{
    const uint32_t count = end - key->start;
    if (count == 0 || repeat_count == MOST_REPEATS || entry_count + count > MOST_ENTRIES)
        return;
    repeats[repeat_count++] = (struct repeat){*key, entry_count, count};
    memcpy(&entries[entry_count], &list[key->start], count * sizeof *list);
    entry_count += count;
}
