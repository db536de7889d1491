/* Sums up the critical path, and names what holds the program back. */
#include <stdlib.h>
#include <string.h>

#include "analysis/timing/summary.h"

/* A resource that is busy for this much of the time explains a wait for it. */
static const double saturated = 0.5;

const char *ttg_critical_label(enum ttg_activity activity)
{
    if (activity == TTG_WAITING_READS)
        return "reads in flight";
    return activity == TTG_WAITING_WRITES ? "writes in flight" : ttg_activities[activity].label;
}

/* "the link from node (0,1) to (1,1) on NoC 0" */
static struct ttg_phrase link_phrase(const struct ttg_arch *arch, uint32_t link)
{
    struct ttg_phrase phrase;
    struct ttg_link at = ttg_link_at(link);
    struct ttg_xy end = ttg_link_end(arch, at);
    if (at.port == TTG_PORT_IN || at.port == TTG_PORT_OUT)
        snprintf(phrase.text, sizeof phrase.text, "the link %s node (%u,%u) on NoC %u",
                 at.port == TTG_PORT_IN ? "into" : "out of", end.x, end.y, at.noc);
    else
        snprintf(phrase.text, sizeof phrase.text, "the link from node (%u,%u) to (%u,%u) on NoC %u", at.from.x,
                 at.from.y, end.x, end.y, at.noc);
    return phrase;
}

static void add_share(struct ttg_summary *summary, struct ttg_critical_share share)
{
    summary->critical_cycles[share.activity] += share.cycles;
    for (uint32_t i = 0; i < summary->share_count; i++) {
        struct ttg_critical_share *known = &summary->shares[i];
        if (known->activity == share.activity && known->stream == share.stream &&
            known->place.line == share.place.line &&
            (known->place.file == share.place.file || strcmp(known->place.file, share.place.file) == 0)) {
            known->cycles += share.cycles;
            return;
        }
    }
    if (summary->share_count < TTG_CRITICAL_SHARES)
        summary->shares[summary->share_count++] = share;
}

static int largest_first(const void *a, const void *b)
{
    const struct ttg_critical_share *left = a, *right = b;
    if (left->cycles != right->cycles)
        return left->cycles < right->cycles ? 1 : -1;
    return left->place.line != right->place.line ? (int)(left->place.line - right->place.line)
                                                 : (int)(left->stream - right->stream);
}

static uint32_t busiest(const struct ttg_load *loads, uint32_t count)
{
    uint32_t most = 0;
    for (uint32_t i = 1; i < count; i++)
        if (loads[i].busy_cycles > loads[most].busy_cycles)
            most = i;
    return most;
}

static bool is_in_flight(uint32_t activity) { return activity == TTG_WAITING_READS || activity == TTG_WAITING_WRITES; }

/* Reads and writes count together, since they compete for the same links and banks. */
static uint64_t weight(const struct ttg_summary *summary, uint32_t activity)
{
    const uint64_t *cycles = summary->critical_cycles;
    return is_in_flight(activity) ? cycles[TTG_WAITING_READS] + cycles[TTG_WAITING_WRITES] : cycles[activity];
}

static void name_transfer_limit(FILE *out, const struct ttg_summary *summary)
{
    const struct ttg_timeline *timeline = summary->timeline;
    double bank = ttg_part_of_run(timeline, timeline->banks[summary->busiest_bank].busy_cycles);
    double link = ttg_part_of_run(timeline, timeline->links[summary->busiest_link].busy_cycles);
    if (timeline->dram_utilisation >= saturated)
        fprintf(out, "DRAM bandwidth is the limit (the banks are %.0f%% busy)", 100 * timeline->dram_utilisation);
    else if (bank >= saturated && bank >= link)
        fprintf(out, "DRAM bank %u is the limit (it is %.0f%% busy, against %.0f%% for all banks)",
                summary->busiest_bank, 100 * bank, 100 * timeline->dram_utilisation);
    else if (link >= saturated)
        fprintf(out, "NoC bandwidth is the limit (%s is %.0f%% busy)",
                link_phrase(summary->plan->chip->arch, summary->busiest_link).text, 100 * link);
    else
        fprintf(out,
                "The latency of transfers, or a burst of them, is the limit (no link or DRAM bank is over %.0f%% busy)",
                100 * (link > bank ? link : bank));
}

static void write_bottleneck(FILE *out, const struct ttg_summary *summary)
{
    static const char *const limits[TTG_FIRST_WAIT] = {
        [TTG_DOING_CONTROL] = "Start-up, inits and other short calls are",
        [TTG_DOING_CODE] = "A processor's own loops and accesses to L1 are",
        [TTG_DOING_ISSUE] = "The rate at which a processor issues transfers is",
        [TTG_DOING_UNPACK] = "The unpackers are",
        [TTG_DOING_MATH] = "The matrix unit is",
        [TTG_DOING_SFPU] = "The SFPU is",
        [TTG_DOING_PACK] = "The packer is",
    };
    const struct ttg_critical_share *top = NULL;
    for (uint32_t i = 0; i < summary->share_count; i++)
        if (!top || weight(summary, summary->shares[i].activity) > weight(summary, top->activity))
            top = &summary->shares[i];
    if (!top) {
        fputs("The program runs no kernel.", out);
        return;
    }
    if (is_in_flight(top->activity))
        name_transfer_limit(out, summary);
    else
        fprintf(out, "%s the limit", top->activity < TTG_FIRST_WAIT ? limits[top->activity] : "An unexplained wait is");
    fprintf(out, ": %s %.0f%% of the critical path, above all %s ",
            is_in_flight(top->activity) ? "transfers in flight are" : "that is",
            100 * ttg_part_of_run(summary->timeline, weight(summary, top->activity)), top->place.line ? "at" : "in");
    ttg_place_print(out, top->place);
    const struct ttg_critical_share *largest = &summary->shares[0];
    if (largest != top) {
        fprintf(out, ", but the largest single part is %s %s ", ttg_critical_label(largest->activity),
                largest->place.line ? "at" : "in");
        ttg_place_print(out, largest->place);
        fprintf(out, ", with %.0f%%", 100 * ttg_part_of_run(summary->timeline, largest->cycles));
    }
    fputc('.', out);
}

void ttg_summarise(struct ttg_summary *summary, const struct ttg_plan *plan, struct ttg_sources *sources,
                   struct ttg_timeline *timeline)
{
    *summary = (struct ttg_summary){.plan = plan,
                                    .timeline = timeline,
                                    .busiest_link = busiest(timeline->links, TTG_MAX_LINKS),
                                    .busiest_bank = busiest(timeline->banks, TTG_MAX_DRAM_BANKS)};
    for (size_t i = 0; i < timeline->critical_step_count; i++) {
        const struct ttg_critical_step *step = &timeline->critical_path[i];
        struct ttg_place place = ttg_source_place(sources, ttg_stream_site(step->core, step->stream, step->site));
        add_share(summary, (struct ttg_critical_share){place, step->stream, step->activity, step->end - step->start});
    }
    qsort(summary->shares, summary->share_count, sizeof summary->shares[0], largest_first);
    FILE *out = fmemopen(timeline->bottleneck, sizeof timeline->bottleneck - 1, "w");
    if (out) {
        write_bottleneck(out, summary);
        fclose(out);
    }
}
