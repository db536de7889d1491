/* A function lists the same entries for every tile, so its translation is kept. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/compute/vector/list.h"

enum { MOST_KEPT = 256, MOST_ENTRIES_KEPT = 1 << 18 };

struct kept {
    struct ttg_vector_source source;
    struct ttg_translation translation;
    struct ttg_listed entries[];
};

/* The one that was used last comes first. */
static struct kept *kept[MOST_KEPT];
static size_t kept_count, entries_kept;

static bool is_same(const struct ttg_vector_source *a, const struct ttg_vector_source *b)
{
    return a->count == b->count && a->whole == b->whole && memcmp(&a->state, &b->state, sizeof a->state) == 0 &&
           memcmp(a->entries, b->entries, a->count * sizeof *a->entries) == 0;
}

static void make_room(size_t entries)
{
    while (kept_count == MOST_KEPT || (kept_count > 0 && entries_kept + entries > MOST_ENTRIES_KEPT)) {
        struct kept *oldest = kept[--kept_count];
        entries_kept -= oldest->source.count;
        ttg_vu_program_free(&oldest->translation.program);
        free(oldest);
    }
}

static int add(const struct ttg_vector_source *source, const char **refusal)
{
    make_room(source->count);
    struct kept *added = malloc(sizeof *added + source->count * sizeof *added->entries);
    const int err = added ? ttg_vector_translate(source, &added->translation, refusal) : -ENOMEM;
    if (err < 0) {
        free(added);
        return err;
    }
    added->source = *source;
    added->source.entries = memcpy(added->entries, source->entries, source->count * sizeof *added->entries);
    entries_kept += source->count;
    kept[kept_count++] = added;
    return 0;
}

int ttg_vector_find(const struct ttg_vector_source *source, const struct ttg_translation **translation,
                    const char **refusal)
{
    size_t at = 0;
    while (at < kept_count && !is_same(&kept[at]->source, source))
        at++;
    if (at == kept_count) {
        const int err = add(source, refusal);
        if (err < 0)
            return err;
        at = kept_count - 1;
    }
    struct kept *found = kept[at];
    for (; at > 0; at--)
        kept[at] = kept[at - 1];
    kept[0] = found;
    *translation = &found->translation;
    return 0;
}
