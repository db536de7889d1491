/* wrong-index: pages that two writers disagree about, and pages that a program left out. */
#include <stdio.h>

#include "analysis/outputs/outputs.h"
#include "plan/tensor_pages.h"

/* Of a set of pages: how many, and the first unbroken run. */
struct page_set {
    uint32_t count, first, last;
};

static void add_page(struct page_set *set, uint32_t page)
{
    if (set->count++ == 0)
        set->first = set->last = page;
    else if (page == set->last + 1)
        set->last = page;
}

/* "Pages 16 to 23 of out, and 8 more, were" */
static struct ttg_phrase pages_phrase(const struct ttg_buffer *buffer, struct page_set set)
{
    struct ttg_phrase phrase;
    char pages[40], more[32] = "";
    const uint32_t others = set.count - (set.last - set.first + 1);
    if (set.first == set.last)
        snprintf(pages, sizeof pages, "Page %u", set.first);
    else
        snprintf(pages, sizeof pages, "Pages %u to %u", set.first, set.last);
    if (others > 0)
        snprintf(more, sizeof more, ", and %u more,", others);
    if (snprintf(phrase.text, sizeof phrase.text, "%s of %s%s %s", pages, buffer->name, more,
                 set.count == 1 ? "was" : "were") < 0)
        phrase.text[0] = '\0';
    return phrase;
}

/* A page that was read between two writes is being passed along, or used again. */
static bool find_clash(const struct ttg_plan *plan, const struct ttg_buffer *buffer, uint32_t page,
                       struct ttg_parties *writers)
{
    const struct ttg_page_history *history = &buffer->ledger.history[page];
    const struct ttg_page_claim *claim = buffer->ledger.claims ? &buffer->ledger.claims[page] : NULL;
    if (!claim || history->relayed)
        return false;
    if (claim->clash[0].offset != 0) {
        /* The same order whichever came first. */
        const bool swap = claim->clash[0].core > claim->clash[1].core;
        *writers = (struct ttg_parties){{claim->clash[swap], claim->clash[!swap]}};
        return true;
    }
    if (history->packer.offset == 0 || claim->digest == 0 || claim->writer.core == history->packer.core)
        return false;
    *writers = (struct ttg_parties){{claim->writer, history->packer}};
    const uint8_t *bytes = ttg_page_marks(plan, buffer, page) - ttg_l1_plane_bytes(plan->chip);
    return claim->replaced || ttg_page_digest(bytes, buffer->map.page_bytes) != claim->digest;
}

static bool is_all_padding(const struct ttg_buffer *buffer, uint32_t page)
{
    if (buffer->format == TTG_NO_FORMAT)
        return false;
    const struct ttg_page_window window = ttg_page_window(buffer, page);
    return window.rows == 0 || window.columns == 0;
}

void ttg_outputs_judge_pages(const struct ttg_plan *plan, const struct ttg_buffer *buffer,
                             struct ttg_findings *findings)
{
    struct page_set clashes = {0}, missing = {0};
    struct ttg_parties writers = {0}, pair;
    uint32_t neighbour = UINT32_MAX; /* the last page written before the first gap, or else the first after it */
    bool has_result = false;
    for (uint32_t page = 0; page < ttg_page_count(&buffer->map); page++) {
        const struct ttg_page_history *history = &buffer->ledger.history[page];
        if (history->writer.offset == 0) {
            if (!is_all_padding(buffer, page))
                add_page(&missing, page);
            continue;
        }
        has_result |= !history->consumed;
        if (missing.count == 0 || neighbour == UINT32_MAX)
            neighbour = page;
        if (!find_clash(plan, buffer, page, &pair))
            continue;
        if (clashes.count == 0)
            writers = pair;
        add_page(&clashes, page);
    }
    /* Scratch space, all of which was read back, may be larger than it needs to be. */
    const bool incomplete = missing.count > 0 && has_result && !buffer->filled && !buffer->ledger.has_values;
    if (clashes.count > 0) {
        ttg_findings_report(findings, TTG_WRONG_INDEX, TTG_WARNING, writers,
                            "%s written twice with different values: page %u by %s at {0} and by %s at {1}.%s%s%s",
                            pages_phrase(buffer, clashes).text, clashes.first,
                            ttg_core_phrase(plan, writers.sites[0].core).text,
                            ttg_core_phrase(plan, writers.sites[1].core).text, incomplete ? " " : "",
                            incomplete ? pages_phrase(buffer, missing).text : "", incomplete ? " never written." : "");
    } else if (incomplete) {
        const struct ttg_site writer = buffer->ledger.history[neighbour].writer;
        ttg_findings_report(findings, TTG_WRONG_INDEX, TTG_WARNING, (struct ttg_parties){{writer}},
                            "%s never written, of %u in all. Page %u was written by %s at {0}.",
                            pages_phrase(buffer, missing).text, ttg_page_count(&buffer->map), neighbour,
                            ttg_core_phrase(plan, writer.core).text);
    }
}
