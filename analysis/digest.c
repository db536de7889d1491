#include "analysis/digest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/causes.h"
#include "plan/known.h"

static void print_other_arguments(FILE *out, const struct ttg_plan *plan, struct ttg_site site)
{
    if (site.core >= plan->chip->cores || site.processor >= TTG_PROCESSORS)
        return;
    const struct ttg_core_plan *own = &plan->cores[site.core];
    uint32_t others = 0, better = 0, fewest = UINT32_MAX, most = 0;
    for (const struct ttg_core_plan *core = plan->cores; core < plan->cores + plan->chip->cores; core++) {
        uint32_t count = core->arg_counts[site.processor];
        if (core == own || core->kernels[site.processor] != own->kernels[site.processor])
            continue;
        others++;
        if (count > own->arg_counts[site.processor]) {
            better++;
            fewest = count < fewest ? count : fewest;
            most = count > most ? count : most;
        }
    }
    if (better == 1)
        fprintf(out, " %s core was given %u.", others == 1 ? "The other" : "One other", most);
    else if (better > 1)
        fprintf(out, " %s%u%s cores were given %u%s.", better == others ? "The other " : "", better,
                better == others ? "" : " other", fewest, most > fewest ? " or more" : "");
}

static void print_declaration(FILE *out, const struct ttg_plan *plan, unsigned long cb)
{
    struct ttg_core_set cores = {0};
    for (uint32_t core = 0; core < plan->chip->cores && cb < TTG_MAX_CBS; core++)
        if (plan->cores[core].cbs[cb].pages != 0)
            ttg_core_set_add(&cores, core);
    fputs(cores.count > 0 ? " It is declared on " : " No core has it", out);
    if (cores.count > 0)
        ttg_core_set_print(out, plan->chip, &cores);
    fputc('.', out);
}

static const struct ttg_buffer *sharded_buffer_at(const struct ttg_buffers *buffers, unsigned long address)
{
    const struct ttg_buffer *buffer = ttg_buffer_at(buffers, address);
    return buffer && buffer->address == address && ttg_is_sharded(buffer->map.memory) ? buffer : NULL;
}

static void print_sharded_tensor(FILE *out, const struct ttg_plan *plan, unsigned long address)
{
    const struct ttg_buffer *in_l1 = sharded_buffer_at(&plan->memory->l1_buffers, address),
                            *in_dram = sharded_buffer_at(&plan->memory->dram_buffers, address);
    if (in_l1 && !in_dram)
        fputs(in_l1->name, out);
    else if (in_dram && !in_l1)
        fputs(in_dram->name, out);
    else
        fprintf(out, "at 0x%lx", address);
}

/* A call inside a function of the API or of the standard library is put down to the line that called that. */
static struct ttg_place place_of(const struct ttg_finding *finding, uint32_t index, struct ttg_sources *sources)
{
    struct ttg_site site = finding->sites[index];
    struct ttg_place place = ttg_source_place(sources, site);
    for (uint32_t i = 0; index == 0 && place.line == 0 && i < TTG_FINDING_CALLERS && finding->callers[i] != 0; i++) {
        site.offset = finding->callers[i];
        place = ttg_source_place(sources, site);
    }
    return place;
}

static void print_more_lines(FILE *out, const struct ttg_digest_entry *entry)
{
    const uint32_t listed = entry->more_count < TTG_LISTED_LINES ? entry->more_count : TTG_LISTED_LINES;
    fprintf(out, " The same goes for line%s %u", ttg_plural(listed), entry->more_lines[0]);
    for (uint32_t i = 1; i < listed; i++)
        fprintf(out, "%s%u", i + 1 == entry->more_count ? " and " : ", ", entry->more_lines[i]);
    if (entry->more_count > listed)
        fprintf(out, " and %u more", entry->more_count - listed);
    fputc('.', out);
}

static char *spell_out(const struct ttg_plan *plan, const struct ttg_digest_entry *entry, struct ttg_sources *sources)
{
    const struct ttg_finding *finding = &entry->found->finding;
    char *message = NULL;
    size_t size;
    FILE *out = open_memstream(&message, &size);
    if (!out)
        return NULL;
    for (const char *at = finding->text; *at; at++) {
        const char *end = at[0] == '{' ? strchr(at, '}') : NULL;
        if (end == at + 2 && at[1] >= '0' && at[1] < '0' + TTG_FINDING_SITES)
            ttg_place_print(out, place_of(finding, (uint32_t)(at[1] - '0'), sources));
        else if (end && strncmp(at, "{args}", 6) == 0)
            print_other_arguments(out, plan, finding->sites[0]);
        else if (end && strncmp(at, "{cb ", 4) == 0)
            print_declaration(out, plan, strtoul(at + 4, NULL, 10));
        else if (end && strncmp(at, "{sharded ", 9) == 0)
            print_sharded_tensor(out, plan, strtoul(at + 9, NULL, 10));
        else
            fputc(*(end = at), out);
        at = end;
    }
    if (entry->more_count > 0)
        print_more_lines(out, entry);
    if (plan->options.shuffle && finding->level != TTG_NOTE && finding->sites[0].offset != 0)
        fprintf(out, " Found with --shuffle %" PRIu64 ".", plan->shuffle_seed);
    fclose(out);
    return message;
}

static struct ttg_digest_entry resolve(const struct ttg_plan *plan, const struct ttg_found *found,
                                       struct ttg_sources *sources)
{
    const struct ttg_finding *finding = &found->finding;
    struct ttg_digest_entry entry = {.code = finding->code,
                                     .level = finding->level,
                                     .time_ns = finding->time_ns,
                                     .found = found,
                                     .details = found->details};
    for (uint32_t i = 0; i < finding->site_count; i++) {
        struct ttg_place place = place_of(finding, i, sources);
        const struct ttg_site site = finding->sites[i];
        if (place.file[0] && (i == 0 || site.offset != 0))
            entry.sites[entry.site_count++] = (struct ttg_digest_site){
                place, site.processor, &plan->kernels[plan->cores[site.core].kernels[site.processor]]};
    }
    return entry;
}

static bool is_same_fault(const struct ttg_digest_entry *a, const struct ttg_digest_entry *b)
{
    if (a->code != b->code)
        return false;
    if (a->site_count == 0 || b->site_count == 0 || a->sites[0].place.line == 0)
        return strcmp(a->found->finding.text, b->found->finding.text) == 0;
    return a->sites[0].place.line == b->sites[0].place.line &&
           strcmp(a->sites[0].place.file, b->sites[0].place.file) == 0;
}

/* Of the gravest, the lowest core speaks for all, so that the message does not depend on which thread was first. */
static void fold(struct ttg_digest_entry *into, struct ttg_digest_entry entry)
{
    struct ttg_digest_entry before = *into;
    uint32_t core = entry.found->finding.sites[0].core, speaker = into->found->finding.sites[0].core;
    bool speaks = core != speaker ? core < speaker : entry.time_ns < into->found->finding.time_ns;
    if (entry.level != into->level ? entry.level < into->level : speaks)
        *into = entry;
    into->cores = before.cores;
    into->time_ns = before.time_ns < entry.time_ns ? before.time_ns : entry.time_ns;
    if (!into->details)
        into->details = before.details ? before.details : entry.details;
}

static bool has_place(const struct ttg_digest_entry *entry, struct ttg_place place)
{
    for (uint32_t i = 0; i < entry->site_count; i++)
        if (entry->sites[i].place.line == place.line && strcmp(entry->sites[i].place.file, place.file) == 0)
            return true;
    return false;
}

/* A line of a helper library says little without the line of the kernel that called it. */
static void add_own_lines(struct ttg_digest_entry *entry, const struct ttg_plan *plan, struct ttg_sources *sources)
{
    const struct ttg_finding *finding = &entry->found->finding;
    for (uint32_t i = 0; i < finding->site_count && entry->site_count < TTG_FINDING_SITES; i++) {
        struct ttg_site site = finding->sites[i];
        const struct ttg_place named = place_of(finding, i, sources);
        if (named.line == 0)
            continue;
        const struct ttg_kernel_plan *kernel = &plan->kernels[plan->cores[site.core].kernels[site.processor]];
        if (strcmp(named.file, kernel->source) == 0)
            continue;
        struct ttg_place own = ttg_source_own_place(sources, site);
        for (uint32_t k = 0; i == 0 && own.line == 0 && k < TTG_FINDING_CALLERS && finding->callers[k] != 0; k++) {
            site.offset = finding->callers[k];
            own = ttg_source_place(sources, site);
            own = strcmp(own.file, kernel->source) == 0 ? own : ttg_source_own_place(sources, site);
        }
        if (own.line != 0 && !has_place(entry, own))
            entry->sites[entry->site_count++] = (struct ttg_digest_site){own, site.processor, kernel};
    }
}

bool ttg_digest_make(struct ttg_digest *digest, const struct ttg_plan *plan, const struct ttg_findings *findings,
                     struct ttg_sources *sources)
{
    *digest = (struct ttg_digest){.entries = malloc((findings->count + 1) * sizeof *digest->entries)};
    if (!digest->entries)
        return false;
    for (uint32_t i = 0; i < findings->count; i++) {
        struct ttg_digest_entry entry = resolve(plan, &findings->items[i], sources);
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
    if (!ttg_digest_put_causes_first(digest))
        return false;
    for (uint32_t i = 0; i < digest->count; i++) {
        add_own_lines(&digest->entries[i], plan, sources);
        if (!(digest->entries[i].message = spell_out(plan, &digest->entries[i], sources)))
            return false;
    }
    return true;
}

void ttg_digest_free(struct ttg_digest *digest)
{
    for (uint32_t i = 0; i < digest->count; i++)
        free(digest->entries[i].message);
    free(digest->entries);
    *digest = (struct ttg_digest){0};
}

/* A source checkout has no record of what is stock, so there the files themselves are compared. */
static const struct ttg_known_finding *known_as(const struct ttg_digest_entry *entry)
{
    const struct ttg_known_finding *known =
        entry->site_count > 0 ? ttg_known_finding(entry->sites[0].kernel->source, entry->code, entry->message) : NULL;
    for (uint32_t i = 0; known && i < known->parties && i < entry->site_count; i++) {
        const struct ttg_digest_site *site = &entry->sites[i];
        if (!site->kernel->stock && !(ttg_is_known_file(site->kernel->source) && ttg_is_known_file(site->place.file)))
            return NULL;
    }
    return known;
}

bool ttg_digest_excuse(struct ttg_digest *digest)
{
    for (struct ttg_digest_entry *entry = digest->entries; entry < digest->entries + digest->count; entry++) {
        const struct ttg_known_finding *known = entry->level == TTG_NOTE ? NULL : known_as(entry);
        char *message;
        if (!known)
            continue;
        if (asprintf(&message, "%s This is known of ttnn's kernel: %s", entry->message, known->reason) < 0)
            return false;
        free(entry->message);
        entry->message = message;
        entry->level = TTG_NOTE;
    }
    ttg_digest_sort(digest);
    return true;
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
