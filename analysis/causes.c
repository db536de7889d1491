#include "analysis/causes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "plan/codes.h"

static int compare_places(const struct ttg_place *a, const struct ttg_place *b)
{
    const int by_file = strcmp(a->file ? a->file : "", b->file ? b->file : "");
    return by_file ? by_file : (a->line > b->line) - (a->line < b->line);
}

static bool meets_itself(const struct ttg_digest_entry *entry)
{
    return entry->site_count > 1 && compare_places(&entry->sites[0].place, &entry->sites[1].place) == 0;
}

static int by_level_and_cause(const void *left, const void *right)
{
    const struct ttg_digest_entry *a = left, *b = right;
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    if (ttg_codes[a->code].depth != ttg_codes[b->code].depth)
        return ttg_codes[a->code].depth - ttg_codes[b->code].depth;
    if (ttg_has_telling_time(a->code))
        return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
    /* The use of a transfer's data says more than the transfer's own next round. */
    if (meets_itself(a) != meets_itself(b))
        return meets_itself(a) ? 1 : -1;
    /* A third party is the push, pop or signal that let the race happen. */
    if (a->found->finding.site_count != b->found->finding.site_count)
        return a->found->finding.site_count > b->found->finding.site_count ? -1 : 1;
    return compare_places(&a->sites[0].place, &b->sites[0].place);
}

void ttg_digest_sort(struct ttg_digest *digest)
{
    qsort(digest->entries, digest->count, sizeof *digest->entries, by_level_and_cause);
}

/* A thread that has run ahead of its sender races with it wherever they meet, and takes what is not yet written. */
static void lower_consequences(struct ttg_digest *digest)
{
    bool stale = false;
    for (uint32_t i = 0; i < digest->count; i++)
        stale |= digest->entries[i].code == TTG_SEM_STALE;
    for (struct ttg_digest_entry *entry = digest->entries; stale && entry < digest->entries + digest->count; entry++)
        if (entry->code == TTG_SEM_LOST_UPDATE || entry->code == TTG_SEM_STUCK || entry->code == TTG_L1_RACE ||
            entry->code == TTG_SIGNAL_BEFORE_DATA || entry->code == TTG_CB_OUTSIDE_WINDOW ||
            entry->code == TTG_UNINIT_READ)
            entry->level = TTG_NOTE;
}

static bool races_at(const struct ttg_digest *digest, const struct ttg_place *place)
{
    for (const struct ttg_digest_entry *entry = digest->entries; entry < digest->entries + digest->count; entry++)
        for (uint32_t i = 0; entry->code == TTG_L1_RACE && entry->level == TTG_ERROR && i < entry->site_count; i++)
            if (compare_places(&entry->sites[i].place, place) == 0)
                return true;
    return false;
}

/* The check of windows only suspects what the race detector has shown. */
static void lower_suspicions(struct ttg_digest *digest)
{
    for (struct ttg_digest_entry *entry = digest->entries; entry < digest->entries + digest->count; entry++)
        if (entry->code == TTG_CB_OUTSIDE_WINDOW && entry->level == TTG_WARNING && entry->site_count > 0 &&
            races_at(digest, &entry->sites[0].place))
            entry->level = TTG_NOTE;
}

static const char *past_numbers(const char *text)
{
    for (bool hexadecimal = false;; text++) {
        hexadecimal = (*text == 'x' && hexadecimal) || *text == '0' || (hexadecimal && isxdigit((unsigned char)*text));
        if (!hexadecimal && !isdigit((unsigned char)*text) && !isblank((unsigned char)*text) && *text != '+')
            return text;
    }
}

static bool is_same_but_for_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = past_numbers(a);
        b = past_numbers(b);
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

static bool is_in_same_file(const struct ttg_digest_entry *a, const struct ttg_digest_entry *b)
{
    return a->sites[0].processor == b->sites[0].processor &&
           strcmp(a->sites[0].place.file, b->sites[0].place.file) == 0;
}

/* One fault shows on several lines if they all meet the same other party, or are a loop that has been written out. A
 * transfer that lacks its barrier is one fault, whatever meets it. */
static bool is_unrolled(const struct ttg_digest_entry *a, const struct ttg_digest_entry *b, char *const lines[2])
{
    if (a->code != b->code || a->level != b->level || !lines[0] || !lines[1])
        return false;
    const bool same_party = a->site_count > 1 && b->site_count > 1 && a->sites[1].place.line != 0 &&
                            compare_places(&a->sites[1].place, &b->sites[1].place) == 0;
    if (same_party && (a->code == TTG_NOC_READ_EARLY || a->code == TTG_NOC_SOURCE_REUSED))
        return true;
    return is_in_same_file(a, b) && (same_party || is_same_but_for_numbers(lines[0], lines[1])) &&
           is_same_but_for_numbers(a->found->finding.text, b->found->finding.text);
}

static void add_line(struct ttg_digest_entry *into, const struct ttg_digest_entry *entry)
{
    if (!is_in_same_file(into, entry) ||
        !is_same_but_for_numbers(into->found->finding.text, entry->found->finding.text))
        return;
    if (into->more_count < TTG_LISTED_LINES)
        into->more_lines[into->more_count] = entry->sites[0].place.line;
    into->more_count++;
    for (uint32_t core = 0; core < TTG_MAX_CORES; core++)
        if (entry->cores.has[core])
            ttg_core_set_add(&into->cores, core);
}

static bool fold_lines(struct ttg_digest *digest)
{
    char **lines = calloc(digest->count + 1, sizeof *lines);
    if (!lines)
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < digest->count; i++) {
        const struct ttg_digest_entry entry = digest->entries[i];
        char *line = entry.site_count > 0 && digest->count > 1 ? ttg_place_text(entry.sites[0].place) : NULL;
        uint32_t first = 0;
        while (first < kept && !is_unrolled(&digest->entries[first], &entry, (char *const[]){lines[first], line}))
            first++;
        if (first < kept) {
            add_line(&digest->entries[first], &entry);
            free(line);
        } else {
            lines[kept] = line;
            digest->entries[kept++] = entry;
        }
    }
    digest->count = kept;
    while (kept > 0)
        free(lines[--kept]);
    free(lines);
    return true;
}

bool ttg_digest_put_causes_first(struct ttg_digest *digest)
{
    lower_consequences(digest);
    lower_suspicions(digest);
    ttg_digest_sort(digest);
    return fold_lines(digest);
}
