#include "client/lib/known_modules.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "proto/maxima.h"

enum { SETS = 2048, WAYS = 4 };

struct entry {
    XXH128_hash_t key;
    char *path;
    uint64_t era;
    /* A file could change between its build and the start of its watch, so only the build after that counts. */
    bool trusted;
};

struct ttg_known_modules {
    int watcher;  /* an inotify descriptor, or -1 until a kernel of the user's has been built */
    uint64_t era; /* entries of earlier ones are void */
    uint32_t next_victim;
    struct entry entries[SETS][WAYS];
};

struct ttg_known_modules *ttg_known_modules_new(void)
{
    struct ttg_known_modules *known = calloc(1, sizeof *known);
    if (known) {
        known->watcher = -1;
        known->era = 1;
    }
    return known;
}

void ttg_known_modules_free(struct ttg_known_modules *known)
{
    if (!known)
        return;
    for (size_t i = 0; i < (size_t)SETS * WAYS; i++)
        free(known->entries[i / WAYS][i % WAYS].path);
    if (known->watcher >= 0)
        close(known->watcher);
    free(known);
}

void ttg_known_modules_forget(struct ttg_known_modules *known)
{
    if (known)
        known->era++;
}

static void notice_edits(struct ttg_known_modules *known)
{
    char events[sizeof(struct inotify_event) + NAME_MAX + 1];
    while (known->watcher >= 0 && read(known->watcher, events, sizeof events) > 0)
        known->era++;
}

/* An editor that renames a new file over the old one changes the old one's count of links, which is an attribute. */
static bool watch(struct ttg_known_modules *known, const Ttg__Built__Module *module)
{
    if (known->watcher < 0)
        known->watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    bool watched = known->watcher >= 0;
    for (size_t i = 0; watched && i < module->n_files + module->n_tree_files; i++) {
        const char *file = i < module->n_files ? module->files[i] : module->tree_files[i - module->n_files];
        watched = inotify_add_watch(known->watcher, file, IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF) >= 0;
    }
    return watched;
}

struct hasher {
    ProtobufCBuffer buffer;
    XXH3_state_t state;
};

static void hash_more(ProtobufCBuffer *buffer, size_t size, const uint8_t *bytes)
{
    XXH3_128bits_update(&((struct hasher *)buffer)->state, bytes, size);
}

/* That of a request to build this source alone. */
static XXH128_hash_t key_of(const Ttg__Build *build, size_t index)
{
    Ttg__Build options = *build;
    options.n_sources = 0;
    struct hasher hasher = {.buffer = {hash_more}};
    XXH3_128bits_reset(&hasher.state);
    ttg__build__pack_to_buffer(&options, &hasher.buffer);
    ttg__source__pack_to_buffer(build->sources[index], &hasher.buffer);
    return XXH3_128bits_digest(&hasher.state);
}

static struct entry *entry_of(struct ttg_known_modules *known, XXH128_hash_t key)
{
    struct entry *set = known->entries[key.low64 % SETS];
    for (struct entry *entry = set; entry < set + WAYS; entry++)
        if (entry->era == known->era && XXH128_isEqual(entry->key, key))
            return entry;
    return NULL;
}

static struct entry *room_for(struct ttg_known_modules *known, XXH128_hash_t key)
{
    struct entry *set = known->entries[key.low64 % SETS];
    for (struct entry *entry = set; entry < set + WAYS; entry++)
        if (entry->era != known->era)
            return entry;
    return &set[known->next_victim++ % WAYS];
}

bool ttg_known_modules_find(struct ttg_known_modules *known, const Ttg__Build *build, Ttg__Kernel *const *kernels)
{
    if (!known || build->n_sources > TTG_MAX_KERNELS)
        return false;
    notice_edits(known);
    char *paths[TTG_MAX_KERNELS];
    for (size_t i = 0; i < build->n_sources; i++) {
        const struct entry *entry = entry_of(known, key_of(build, i));
        if (!entry || !entry->trusted)
            return false;
        paths[i] = entry->path;
    }
    for (size_t i = 0; i < build->n_sources; i++)
        kernels[i]->module = paths[i];
    return true;
}

void ttg_known_modules_add(struct ttg_known_modules *known, const Ttg__Build *build, const Ttg__Built *built)
{
    if (!known || built->n_modules != build->n_sources || build->n_sources > TTG_MAX_KERNELS)
        return;
    /* Asked first, since a program may have one kernel twice. */
    bool was_watched[TTG_MAX_KERNELS];
    for (size_t i = 0; i < build->n_sources; i++)
        was_watched[i] = entry_of(known, key_of(build, i)) != NULL;
    for (size_t i = 0; i < build->n_sources; i++) {
        const bool stock = build->sources[i]->kernel->stock;
        char *path = stock || watch(known, built->modules[i]) ? strdup(built->modules[i]->path) : NULL;
        if (!path)
            continue;
        const XXH128_hash_t key = key_of(build, i);
        struct entry *entry = entry_of(known, key);
        entry = entry ? entry : room_for(known, key);
        free(entry->path);
        *entry = (struct entry){key, path, known->era, .trusted = stock || was_watched[i]};
    }
}
