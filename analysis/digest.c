#include "analysis/digest.h"

#include <stdlib.h>
#include <string.h>

static char *spell_out(const struct ttg_finding *finding, struct ttg_sources *sources)
{
    char *message = NULL;
    size_t size;
    FILE *out = open_memstream(&message, &size);
    if (!out)
        return NULL;
    for (const char *at = finding->text; *at; at++) {
        if (at[0] == '{' && at[1] >= '0' && at[1] < '0' + TTG_FINDING_SITES && at[2] == '}') {
            ttg_place_print(out, ttg_source_place(sources, finding->sites[at[1] - '0']));
            at += 2;
        } else {
            fputc(*at, out);
        }
    }
    fclose(out);
    return message;
}

static struct ttg_digest_entry resolve(const struct ttg_found *found, struct ttg_sources *sources)
{
    const struct ttg_finding *finding = &found->finding;
    struct ttg_digest_entry entry = {.code = finding->code,
                                     .level = finding->level,
                                     .time_ns = finding->time_ns,
                                     .found = found,
                                     .details = found->details};
    for (uint32_t i = 0; i < finding->site_count; i++) {
        struct ttg_place place = ttg_source_place(sources, finding->sites[i]);
        if (place.file[0] && (i == 0 || finding->sites[i].offset != 0))
            entry.sites[entry.site_count++] = (struct ttg_digest_site){place, finding->sites[i].processor};
    }
    return entry;
}

static bool is_same_fault(const struct ttg_digest_entry *a, const struct ttg_digest_entry *b)
{
    if (a->code != b->code || a->level != b->level)
        return false;
    if (a->site_count == 0 || b->site_count == 0 || a->sites[0].place.line == 0)
        return strcmp(a->found->finding.text, b->found->finding.text) == 0;
    return a->sites[0].place.line == b->sites[0].place.line &&
           strcmp(a->sites[0].place.file, b->sites[0].place.file) == 0;
}

/* The lowest core speaks for all, so that the message does not depend on which thread was first. */
static void fold(struct ttg_digest_entry *into, struct ttg_digest_entry entry)
{
    struct ttg_digest_entry before = *into;
    if (entry.found->finding.sites[0].core < into->found->finding.sites[0].core)
        *into = entry;
    into->cores = before.cores;
    into->time_ns = before.time_ns < entry.time_ns ? before.time_ns : entry.time_ns;
    if (!into->details)
        into->details = before.details ? before.details : entry.details;
}

/* The analysis runs behind the kernels, so time alone cannot put a cause before its consequences. A misused call can
 * cause a race, a race stale values, and any of them a crash or a hang. */
static int depth_of(enum ttg_code code)
{
    switch (code) {
    case TTG_NOC_READ_EARLY:
    case TTG_NOC_SOURCE_REUSED:
    case TTG_SIGNAL_BEFORE_DATA:
    case TTG_SEM_LOST_UPDATE:
        return 1;
    case TTG_L1_RACE:
        return 2;
    case TTG_UNINIT_READ:
    case TTG_PADDING_LEAK:
    case TTG_WRONG_INDEX:
    case TTG_KERNEL_CRASH:
    case TTG_KERNEL_ASSERT:
        return 3;
    case TTG_NOC_PENDING_AT_EXIT:
        return 4;
    case TTG_CB_STARVED:
    case TTG_CB_NEVER_FREED:
    case TTG_SEM_STUCK:
    case TTG_TIMEOUT:
        return 5;
    default:
        return 0;
    }
}

static int by_level_and_cause(const void *left, const void *right)
{
    const struct ttg_digest_entry *a = left, *b = right;
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    if (depth_of(a->code) != depth_of(b->code))
        return depth_of(a->code) - depth_of(b->code);
    return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

bool ttg_digest_make(struct ttg_digest *digest, const struct ttg_plan *plan, const struct ttg_findings *findings,
                     struct ttg_sources *sources)
{
    *digest = (struct ttg_digest){.entries = malloc((findings->count + 1) * sizeof *digest->entries)};
    if (!digest->entries || findings->lost)
        return false;
    for (uint32_t i = 0; i < findings->count; i++) {
        struct ttg_digest_entry entry = resolve(&findings->items[i], sources);
        uint32_t index = 0;
        while (index < digest->count && !is_same_fault(&digest->entries[index], &entry))
            index++;
        if (index == digest->count)
            digest->entries[digest->count++] = entry;
        else
            fold(&digest->entries[index], entry);
        uint32_t core = findings->items[i].finding.sites[0].core;
        if (core < plan->chip->cores)
            ttg_core_set_add(&digest->entries[index].cores, core);
    }
    qsort(digest->entries, digest->count, sizeof *digest->entries, by_level_and_cause);
    for (uint32_t i = 0; i < digest->count; i++)
        if (!(digest->entries[i].message = spell_out(&digest->entries[i].found->finding, sources)))
            return false;
    return true;
}

void ttg_digest_free(struct ttg_digest *digest)
{
    for (uint32_t i = 0; i < digest->count; i++)
        free(digest->entries[i].message);
    free(digest->entries);
    *digest = (struct ttg_digest){0};
}

static bool path_ends_in(const char *path, const char *end)
{
    size_t length = strlen(path), end_length = strlen(end);
    return length >= end_length && strcmp(path + length - end_length, end) == 0 &&
           (length == end_length || end[0] == '/' || path[length - end_length - 1] == '/');
}

void ttg_digest_suppress(struct ttg_digest *digest, enum ttg_code code, const char *file)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < digest->count; i++) {
        struct ttg_digest_entry entry = digest->entries[i];
        if (entry.code == code && (!file[0] || (entry.site_count > 0 && path_ends_in(entry.sites[0].place.file, file))))
            free(entry.message);
        else
            digest->entries[kept++] = entry;
    }
    digest->count = kept;
}
