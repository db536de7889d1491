#include "analysis/outputs/finite.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#include "analysis/outputs/elements.h"
#include "chip/convert.h"
#include "chip/finite.h"

/* The values of a tensor that are not finite. */
struct census {
    uint32_t kinds;
    uint64_t count;
    struct ttg_element first;
    float first_value;
};

static void count_value(struct census *census, struct ttg_element element, uint32_t bits)
{
    const uint32_t kind = ttg_non_finite_among(&bits, 1);
    if (!kind)
        return;
    /* A mask's -inf gives way to anything worse. */
    if (kind > census->kinds) {
        census->first = element;
        census->first_value = ttg_bits_float(bits);
    }
    census->kinds |= kind;
    census->count++;
}

/* Where the elements are unknown, every value of the page is taken for one. */
static struct ttg_page_window window_of(const struct ttg_buffer *buffer, uint32_t page)
{
    if (buffer->format != TTG_NO_FORMAT)
        return ttg_page_window(buffer, page);
    struct ttg_page_window window = {.format = ttg_format_info(buffer->value_format), .tile = TTG_FULL_TILE};
    window.tiled = window.format->kind == TTG_BLOCK_FLOAT;
    window.rows = !window.tiled ? 1 : buffer->map.page_bytes == window.format->tile_bytes ? TTG_TILE_SIDE : 0;
    window.columns = window.tiled ? TTG_TILE_SIDE : buffer->map.page_bytes / window.format->value_bytes;
    return window;
}

static void count_page(const struct ttg_plan *plan, const struct ttg_buffer *buffer, uint32_t page,
                       struct census *census)
{
    const struct ttg_page_window window = window_of(buffer, page);
    const uint8_t *bytes = ttg_page_values(plan, buffer, page);
    uint32_t values[TTG_TILE_VALUES];
    for (uint32_t done = 0; window.rows > 0 && done < window.columns; done += TTG_TILE_VALUES) {
        const uint32_t width = MIN(window.columns - done, TTG_TILE_VALUES), count = window.rows * width;
        if (window.tiled)
            ttg_untilize_as(window.format->format, window.tile, values, width, window.rows, width, bytes);
        else
            ttg_decode_values(window.format->format, values, bytes + (size_t)done * window.format->value_bytes, width);
        if (!ttg_non_finite_among(values, count))
            continue;
        for (uint32_t i = 0; i < count; i++)
            count_value(census, (struct ttg_element){page, i / width, done + i % width}, values[i]);
    }
}

static bool is_written(const struct ttg_buffer *buffer, uint32_t page)
{
    return buffer->ledger.history && buffer->ledger.history[page].writer.offset != 0;
}

/* Of the pages that the program has written, or else of the others. */
static struct census take_census(const struct ttg_plan *plan, const struct ttg_buffer *buffer, bool written)
{
    struct census census = {0};
    const struct ttg_format_info *format = ttg_format_info(buffer->value_format);
    for (uint32_t page = 0; format && format->kind != TTG_INTEGER && page < ttg_page_count(&buffer->map); page++)
        if (is_written(buffer, page) == written)
            count_page(plan, buffer, page, &census);
    return census;
}

static bool knows_old_values(const struct ttg_ledger *ledger)
{
    return ledger->non_finite_seen == ledger->revision + 1;
}

void ttg_finite_prepare(const struct ttg_plan *plan, struct ttg_buffer *buffer, bool is_given)
{
    struct ttg_ledger *ledger = &buffer->ledger;
    ledger->is_read = is_given && ledger->written;
    if (ledger->written && (is_given || ttg_in_dram(buffer)) && !knows_old_values(ledger)) {
        ledger->non_finite = take_census(plan, buffer, false).kinds;
        ledger->non_finite_seen = ledger->revision + 1;
    }
}

/* The input with the worst kind, or NULL if all were finite. */
static const struct ttg_buffer *worst_input(const struct ttg_plan *plan, uint32_t *kinds)
{
    const struct ttg_buffer *worst = NULL, *buffer;
    *kinds = 0;
    for (uint32_t i = 0; (buffer = ttg_buffer_number(plan->memory, i)) != NULL; i++) {
        const struct ttg_ledger *ledger = &buffer->ledger;
        const uint32_t held = !ledger->is_read           ? 0
                              : knows_old_values(ledger) ? ledger->non_finite
                                                         : take_census(plan, buffer, false).kinds;
        if (held > *kinds) {
            *kinds = held;
            worst = buffer;
        }
    }
    return worst;
}

/* The compute call that made such a value, on the writer's own core if one did there. Its offset is 0 if none did. */
static struct ttg_site find_origin(const struct ttg_plan *plan, uint32_t first_core, enum ttg_non_finite kind)
{
    for (uint32_t step = 0; step < plan->chip->cores; step++) {
        const uint32_t core = (first_core + step) % plan->chip->cores;
        const uint32_t *sites = ttg_plan_core(plan, core).block->non_finite_sites;
        const uint32_t site = sites[kind] ? sites[kind] : sites[!kind];
        if (site != 0 && ttg_runs(plan, core, TTG_COMPUTE))
            return ttg_site_of(core, TTG_COMPUTE, site);
    }
    return (struct ttg_site){0};
}

/* Returns whether there was anything to say. */
static bool report(const struct ttg_plan *plan, const struct ttg_buffer *output, const struct census *census,
                   struct ttg_findings *findings)
{
    const float value = census->first_value;
    const enum ttg_non_finite kind = value == -INFINITY ? TTG_MINUS_INFINITY : TTG_INFINITY_OR_NAN;
    const struct ttg_site writer = output->ledger.history[census->first.page].writer;
    const struct ttg_site origin = find_origin(plan, writer.core, kind);
    uint32_t given;
    const struct ttg_buffer *input = worst_input(plan, &given);
    /* ttnn pads and fills with infinities, for a maximum or a sort. */
    const bool is_fill =
        !origin.offset && !isnan(value) && plan->kernels[plan->cores[writer.core].kernels[writer.processor]].stock;
    if (input ? kind == TTG_MINUS_INFINITY : is_fill)
        return false;

    char cause[TTG_NAME_BYTES + 64] = "though every input was finite";
    if (input)
        snprintf(cause, sizeof cause, "but the input %s held %s", input->name,
                 given >> TTG_INFINITY_OR_NAN ? "an infinity or a NaN already" : "-inf");
    char maker[sizeof(struct ttg_phrase) + 48] = "";
    if (origin.offset)
        snprintf(maker, sizeof maker, " The first such value on %s came from {0}.",
                 ttg_core_phrase(plan, origin.core).text);
    ttg_findings_report(
        findings, TTG_NON_FINITE, input ? TTG_NOTE : TTG_WARNING,
        origin.offset ? (struct ttg_parties){{origin, writer}} : (struct ttg_parties){{writer}},
        "%s is %s, %s.%s It lies in %s %u, which %s wrote at {%d}. In all, %" PRIu64 " element%s not finite.",
        ttg_element_text(output, census->first).text,
        isnan(value) ? "NaN"
        : value < 0  ? "-inf"
                     : "inf",
        cause, maker, output->tiled ? "tile" : "page", census->first.page, ttg_core_phrase(plan, writer.core).text,
        origin.offset != 0, census->count, census->count == 1 ? " is" : "s are");
    return true;
}

void ttg_finite_judge(const struct ttg_plan *plan, struct ttg_findings *findings)
{
    const struct ttg_buffer *buffer;
    for (uint32_t i = 0; (buffer = ttg_buffer_number(plan->memory, i)) != NULL; i++) {
        /* Where elements cannot be told from padding, whatever was written passes. */
        if (!buffer->ledger.history || buffer->format == TTG_NO_FORMAT)
            continue;
        const struct census census = take_census(plan, buffer, true);
        if (census.count > 0 && report(plan, buffer, &census, findings))
            return;
    }
}
