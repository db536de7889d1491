/* uninit-read and padding-leak: marks that a program has left on the elements of a tensor. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "analysis/outputs/elements.h"
#include "analysis/outputs/outputs.h"

struct leak {
    uint64_t elements;
    struct ttg_element first;
};

struct scan {
    const struct ttg_plan *plan;
    struct ttg_buffer *buffer;
    const struct ttg_buffer *const *labelled;
    struct ttg_mark_use meanings[TTG_MARKS];
    struct leak leaks[TTG_MARKS];
    uint64_t elements;
};

/* Moving the unwritten part of a tensor is how partial updates work. It is still unwritten where it arrives. */
static bool is_carried_gap(struct ttg_mark_use use)
{
    return use.origin >= TTG_MARK_UNWRITTEN && use.origin < TTG_MARK_PADDING && !use.computed;
}

static void scan_page(struct scan *scan, uint32_t page, uint8_t *marks)
{
    const struct ttg_ledger *ledger = &scan->buffer->ledger;
    const struct ttg_page_window window = ttg_page_window(scan->buffer, page);
    /* A page that the program went on to read is its scratch space. What it made of it is judged instead. */
    const bool is_output = ledger->history[page].writer.offset != 0 && !ledger->history[page].consumed;
    const uint8_t unwritten = (uint8_t)(TTG_MARK_UNWRITTEN + ledger->label);
    for (uint32_t i = 0; window.tiled && i < ttg_window_value(&window, 0, 0).first; i++)
        marks[i] = TTG_DEFINED; /* shared exponents */
    uint8_t mark = TTG_DEFINED;
    for (uint32_t row = 0; row < window.height; row++) {
        for (uint32_t column = 0; column < window.width; column++) {
            const struct ttg_value_bytes value = ttg_window_value(&window, row, column);
            if (window.format->format == TTG_BFLOAT4_B && (window.tile.transposed ? row : column) % 2)
                continue; /* two values in a byte */
            if ((mark = ttg_value_mark(marks, value)) == TTG_DEFINED)
                continue;
            const bool padding = row >= window.rows || column >= window.columns;
            const bool gap = is_carried_gap(scan->meanings[mark]);
            ttg_mark_value(marks, value,
                           padding ? (uint8_t)(TTG_MARK_PADDING + ledger->label)
                           : gap   ? unwritten
                                   : TTG_DEFINED);
            if (padding || gap || !is_output || scan->meanings[mark].origin == TTG_DEFINED)
                continue;
            scan->elements++;
            if (scan->leaks[mark].elements++ == 0)
                scan->leaks[mark] = (struct leak){1, {page, row, column}};
        }
    }
}

static struct ttg_tensor_text padding_text(const struct ttg_buffer *tensor)
{
    struct ttg_tensor_text result = {"the padding of a tensor"};
    if (!tensor)
        return result;
    size_t used = (size_t)snprintf(result.text, sizeof result.text, "the padding of %s", tensor->name);
    const char *joint = " (";
    for (uint32_t dimension = 0; dimension < 2 && tensor->tiled; dimension++) {
        const uint32_t extent = ttg_buffer_extent(tensor, dimension);
        const uint32_t side = dimension == 0 ? tensor->tile.width : tensor->tile.height;
        if (extent % side == 0)
            continue;
        used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%s %u to %u", joint,
                                 dimension == 0 ? "columns" : "rows", extent, extent | (side - 1));
        joint = " and ";
    }
    if (joint[1] != '(')
        snprintf(result.text + used, sizeof result.text - used, ")");
    return result;
}

static struct ttg_tensor_text unwritten_text(const struct scan *scan, struct ttg_mark_use use,
                                             const struct ttg_page_history *page)
{
    struct ttg_tensor_text result;
    const uint32_t cb = use.origin - (uint32_t)TTG_MARK_CB;
    const struct ttg_buffer *tensor = cb < TTG_MAX_CBS ? NULL : scan->labelled[use.origin - TTG_MARK_UNWRITTEN];
    const struct ttg_cb_config *sent = cb < TTG_MAX_CBS ? &scan->plan->cores[page->writer.core].cbs[cb] : NULL;
    if (!sent)
        snprintf(result.text, sizeof result.text, "a part of %s%s that nothing wrote", tensor ? "tensor " : "a tensor",
                 tensor ? tensor->name : "");
    else if (use.page != TTG_UNKNOWN_PAGE)
        snprintf(result.text, sizeof result.text, "a part of page %u of CB %u that nothing wrote, in bytes %u to %u",
                 use.page, cb, use.first, use.last);
    else if (use.site == 0 && page->source - sent->address < sent->bytes)
        snprintf(result.text, sizeof result.text, "a part of page %u of CB %u that nothing wrote",
                 (page->source - sent->address) / sent->page_bytes, cb);
    else
        snprintf(result.text, sizeof result.text, "a part of CB %u that nothing wrote", cb);
    return result;
}

/* A use names any core of its kernel. The writer's own is the likely one. */
static struct ttg_site site_of_use(const struct ttg_plan *plan, struct ttg_mark_use use, struct ttg_site writer)
{
    if (use.site == 0 || use.core >= plan->chip->cores)
        return writer;
    const bool same = plan->cores[writer.core].kernels[TTG_COMPUTE] == plan->cores[use.core].kernels[TTG_COMPUTE];
    return ttg_site_of(same ? writer.core : use.core, TTG_COMPUTE, use.site);
}

static struct ttg_site site_of_push(const struct ttg_plan *plan, uint32_t core, uint32_t cb)
{
    for (uint32_t processor = 0; processor < TTG_PROCESSORS && cb < plan->chip->arch->cbs; processor++) {
        const uint32_t site = atomic_load(&ttg_plan_core(plan, core).block->cbs[cb].last_site[TTG_CB_PUSH][processor]);
        if (site != 0)
            return ttg_site_of(core, processor, site);
    }
    return (struct ttg_site){0};
}

static void report(const struct scan *scan, uint32_t mark, struct ttg_findings *findings)
{
    const struct ttg_mark_use use = scan->meanings[mark];
    const struct ttg_page_history *page = &scan->buffer->ledger.history[scan->leaks[mark].first.page];
    const bool padding = use.origin >= TTG_MARK_PADDING;
    const struct ttg_site blamed = site_of_use(scan->plan, use, page->writer);
    const struct ttg_site push = site_of_push(scan->plan, blamed.core, use.origin - (uint32_t)TTG_MARK_CB);
    const struct ttg_parties parties =
        use.site ? (struct ttg_parties){{blamed, page->writer, push}} : (struct ttg_parties){{page->writer, push}};
    const struct ttg_tensor_text origin =
        padding ? padding_text(scan->labelled[use.origin - TTG_MARK_PADDING]) : unwritten_text(scan, use, page);
    const char *route = use.computed ? "It entered the arithmetic at {0}, and {1} wrote the result."
                        : use.site   ? "It was copied to DST at {0}, and {1} wrote it out."
                                     : "{0} wrote it out.";
    const char *pushed = push.offset == 0 ? "" : use.site ? " The CB is pushed at {2}." : " The CB is pushed at {1}.";
    ttg_findings_report(findings, padding ? TTG_PADDING_LEAK : TTG_UNINIT_READ, TTG_ERROR, parties,
                        "%s depends on %s. %s%s In all, %" PRIu64 " element%s of %s %s undefined. %s",
                        ttg_element_text(scan->buffer, scan->leaks[mark].first).text, origin.text, route, pushed,
                        scan->elements, ttg_plural(scan->elements), scan->buffer->name,
                        scan->elements == 1 ? "is" : "are",
                        padding ? "Mask or clear the padding first." : "Fill or clear that memory first.");
}

static bool comes_before(struct ttg_element a, struct ttg_element b)
{
    return a.page != b.page ? a.page < b.page : a.row != b.row ? a.row < b.row : a.column < b.column;
}

/* In the order of the elements, since the numbers of the marks depend on which core was first. */
static void report_all(struct scan *scan, struct ttg_findings *findings)
{
    for (;;) {
        uint32_t first = TTG_DEFINED;
        for (uint32_t mark = 1; mark < TTG_MARKS; mark++)
            if (scan->leaks[mark].elements &&
                (!first || comes_before(scan->leaks[mark].first, scan->leaks[first].first)))
                first = mark;
        if (!first)
            return;
        report(scan, first, findings);
        scan->leaks[first].elements = 0;
    }
}

void ttg_outputs_judge_values(const struct ttg_plan *plan, struct ttg_buffer *buffer,
                              const struct ttg_buffer *const labelled[TTG_TENSOR_LABELS], struct ttg_findings *findings)
{
    if (ttg_in_dram(buffer) && !atomic_load(&buffer->ledger.marked))
        return;
    struct scan scan = {.plan = plan, .buffer = buffer, .labelled = labelled};
    for (uint32_t mark = 0; mark < TTG_MARKS; mark++)
        scan.meanings[mark] = ttg_mark_meaning(&ttg_plan_hub(plan)->marks, (uint8_t)mark);
    bool marked = false;
    for (uint32_t page = 0; page < ttg_page_count(&buffer->map); page++) {
        uint8_t *marks = ttg_page_marks(plan, buffer, page);
        if (ttg_all_defined(marks, buffer->map.page_bytes))
            continue;
        marked = true;
        if (buffer->ledger.history[page].writer.offset == 0)
            continue;
        /* Where elements cannot be told from padding, whatever was written passes. */
        if (buffer->format == TTG_NO_FORMAT)
            memset(marks, TTG_DEFINED, buffer->map.page_bytes);
        else
            scan_page(&scan, page, marks);
    }
    atomic_store(&buffer->ledger.marked, marked);
    report_all(&scan, findings);
}
