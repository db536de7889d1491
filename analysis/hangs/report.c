#include <stdlib.h>
#include <string.h>

#include "analysis/core_set.h"
#include "analysis/hangs/hang.h"
#include "analysis/outputs/cb_review.h"

struct hang {
    const struct ttg_plan *plan;
    const struct ttg_wait_graph *graph;
    const struct ttg_word_history *histories;
};

void ttg_wait_print_subject(FILE *out, const struct ttg_plan *plan, const struct ttg_wait *wait)
{
    struct ttg_condition condition = wait->condition;
    if (ttg_is_cb_wait(condition.kind))
        fprintf(out, "%u %spage%s of CB %u", condition.value, condition.kind == TTG_WAIT_CB_SPACE ? "free " : "",
                ttg_plural(condition.value), condition.subject);
    else if (ttg_is_word_wait(condition.kind))
        fprintf(out, "%s to %s %u", ttg_l1_phrase(plan, wait->core, condition.subject).text,
                condition.kind == TTG_WAIT_WORD_EQUALS ? "equal" : "reach", condition.value);
    else if (condition.kind == TTG_WAIT_DST)
        fputs("DST", out);
    else if (condition.kind == TTG_WAIT_OPERANDS)
        fputs(wait->stream == TTG_STREAM_MATH ? "operands from the unpacker" : "math to take its operands", out);
    else if (condition.kind == TTG_WAIT_TRISC_SEMAPHORE)
        fprintf(out, "compute semaphore %u to %s", condition.subject, condition.value ? "fall" : "rise");
    else if (condition.kind == TTG_WAIT_MAIL)
        fprintf(out, "a word from %s", ttg_stream_names[condition.subject / TTG_STREAMS % TTG_STREAMS]);
    else if (condition.kind == TTG_WAIT_MAIL_ROOM)
        fprintf(out, "%s to read its mailbox", ttg_stream_names[condition.subject % TTG_STREAMS]);
    else
        fputs("its transfers", out);
}

static void print_blockage(FILE *out, const struct hang *hang, const struct ttg_wait *theirs,
                           struct ttg_finding *finding)
{
    fprintf(out, "is now blocked at {%u}, waiting for ", finding->site_count);
    finding->sites[finding->site_count++] = ttg_site_of(theirs->core, theirs->processor, theirs->condition.site);
    ttg_wait_print_subject(out, hang->plan, theirs);
    fputc('.', out);
}

/* Completes a sentence about the other party. */
static void print_fate(FILE *out, const struct hang *hang, const struct ttg_wait *wait, struct ttg_site other,
                       struct ttg_finding *finding)
{
    const struct ttg_wait *theirs = ttg_wait_of(hang->graph, other.core, other.processor);
    if (!theirs) {
        fputs("has returned.", out);
    } else if (other.core == wait->core && other.processor == wait->processor) {
        fputs("is this same kernel.", out);
    } else {
        print_blockage(out, hang, theirs, finding);
    }
}

static void print_likely_partners(FILE *out, const struct hang *hang, const struct ttg_wait *wait,
                                  struct ttg_finding *finding)
{
    for (uint32_t processor = TTG_PROCESSORS; processor-- > 0;) {
        if (processor != wait->processor && ttg_wait_of(hang->graph, wait->core, processor)) {
            fprintf(out, " %s ", processor == TTG_COMPUTE ? "Compute" : ttg_processor_names[processor]);
            print_fate(out, hang, wait, ttg_site_of(wait->core, processor, 0), finding);
        }
    }
}

/* The unpacker may be waiting for the very tile that math has yet to commit. */
static void print_open_section(FILE *out, const struct hang *hang, const struct ttg_wait *wait,
                               struct ttg_finding *finding)
{
    const struct ttg_core_block *block = ttg_plan_core(hang->plan, wait->core).block;
    const _Atomic uint32_t *reserves = block->cbs[wait->condition.subject].last_site[TTG_CB_RESERVE];
    const struct ttg_wait *packer = ttg_wait_in_stream(hang->graph, wait->core, TTG_STREAM_PACK);
    if (wait->stream != TTG_STREAM_UNPACK || !packer || packer->condition.kind != TTG_WAIT_DST ||
        !block->handshake.open_acquire || reserves[TTG_RISCV_0] || reserves[TTG_RISCV_1] ||
        finding->site_count == TTG_FINDING_SITES)
        return;
    fprintf(out, " If the packer is to push them, it is waiting at {%u} for a tile_regs_commit.", finding->site_count);
    finding->sites[finding->site_count++] = ttg_site_of(wait->core, wait->processor, packer->condition.site);
}

static void explain_cb(FILE *out, const struct hang *hang, const struct ttg_wait *wait, struct ttg_finding *finding)
{
    const struct ttg_cb_block *cb = &ttg_plan_core(hang->plan, wait->core).block->cbs[wait->condition.subject];
    bool starved = wait->condition.kind == TTG_WAIT_CB_PAGES;
    finding->code = starved ? TTG_CB_STARVED : TTG_CB_NEVER_FREED;
    fprintf(out, ", which holds %d of %u (%u pushed, %u popped). ", ttg_cb_fill(cb),
            hang->plan->cores[wait->core].cbs[wait->condition.subject].pages, atomic_load(&cb->pushed),
            atomic_load(&cb->popped));
    struct ttg_site release = ttg_last_cb_call(cb, wait->core, starved ? TTG_CB_PUSH : TTG_CB_POP);
    struct ttg_site opening = ttg_last_cb_call(cb, wait->core, starved ? TTG_CB_RESERVE : TTG_CB_WAIT);
    struct ttg_site other = release.offset ? release : opening;
    if (!other.offset) {
        fprintf(out, "No kernel on the core has %s it.", starved ? "pushed to" : "waited on or popped");
        print_likely_partners(out, hang, wait, finding);
        print_open_section(out, hang, wait, finding);
        return;
    }
    finding->sites[finding->site_count++] = other;
    if (release.offset)
        fputs(starved ? "Its producer last pushed at {1}, and " : "Its consumer last popped at {1}, and ", out);
    else
        fputs(starved ? "Its producer reserved pages at {1}, never pushed them, and "
                      : "Its consumer waited on it at {1}, never popped it, and ",
              out);
    print_fate(out, hang, wait, other, finding);
    print_open_section(out, hang, wait, finding);
}

static void explain_word(FILE *out, const struct hang *hang, const struct ttg_wait *wait, struct ttg_finding *finding)
{
    struct ttg_core_view view = ttg_plan_core(hang->plan, wait->core);
    const struct ttg_word_history *history = &hang->histories[wait->core];
    uint32_t since = atomic_load(&view.block->threads[wait->processor].watched_since);
    const struct ttg_word_update *last = NULL, *update;
    struct ttg_core_set senders = {0};
    uint32_t count = 0;
    for (uint32_t serial = history->count; (update = ttg_word_update(history, serial)); serial--) {
        if (update->address != wait->condition.subject)
            continue;
        last = last ? last : update;
        if (serial > since) {
            ttg_core_set_add(&senders, update->from.core);
            count++;
        }
    }
    finding->code = TTG_SEM_STUCK;
    fprintf(out, ". It is %u", atomic_load(ttg_l1_word(&view, wait->condition.subject)));
    if (!last) {
        fputs(", and no core has signalled it.", out);
        update = ttg_word_update(history, history->count);
        if (update) {
            finding->sites[finding->site_count++] = update->from;
            fprintf(out, " The last signal to this core went to %s, from {1} on %s.",
                    ttg_l1_phrase(hang->plan, wait->core, update->address).text,
                    ttg_core_phrase(hang->plan, update->from.core).text);
        }
        return;
    }
    if (count > 0) {
        fprintf(out, ", after %u %s%s from ", count, last->increment ? "increment" : "write", ttg_plural(count));
        ttg_core_set_print(out, hang->plan->chip, &senders);
    } else {
        fputs(", and no core has signalled it since this kernel last set it or waited on it", out);
    }
    finding->sites[finding->site_count++] = last->from;
    fprintf(out, ". The last signal came from {1} on %s, which ", ttg_core_phrase(hang->plan, last->from.core).text);
    print_fate(out, hang, wait, last->from, finding);
}

/* Where the call that went wrong is known, it comes first, and the wait second. */
static void explain_dst(FILE *out, const struct hang *hang, const struct ttg_wait *wait, struct ttg_finding *finding)
{
    const struct ttg_handshake_sites sites = ttg_plan_core(hang->plan, wait->core).block->handshake;
    const bool is_math = wait->stream == TTG_STREAM_MATH;
    const uint32_t unreleased = sites.dropped_wait ? sites.dropped_wait : sites.open_wait;
    const uint32_t uncommitted = sites.dropped_acquire ? sites.dropped_acquire : sites.open_acquire;
    uint32_t first = wait->condition.site, second = first;
    if (is_math && unreleased) {
        first = unreleased;
        fputs("The packer never releases the DST section that it got at {0}, so math waits for ever at {1}. Call "
              "tile_regs_release after packing.",
              out);
    } else if (is_math) {
        second = sites.last_commit;
        fputs("{0} waits for DST. No tile_regs_wait and tile_regs_release followed the commit at {1}.", out);
    } else if (sites.unwaited_release) {
        first = sites.unwaited_release;
        fputs(
            "{0} releases DST with no wait before it. That takes a section which was meant to be packed, so {1} waits "
            "for ever. Remove the surplus tile_regs_release.",
            out);
    } else {
        second = uncommitted;
        fputs(uncommitted ? "The packer waits for DST at {0}. Math acquired it at {1} and went on without "
                            "tile_regs_commit."
                          : "The packer waits for DST at {0}, but math has no section to commit. Each tile_regs_wait "
                            "needs its own tile_regs_acquire and tile_regs_commit.",
              out);
    }
    finding->code = TTG_DST_HANDSHAKE;
    finding->sites[0].offset = first;
    if (second)
        finding->sites[finding->site_count++] = ttg_site_of(wait->core, wait->processor, second);
}

/* One compute processor waits for others that have returned, or that wait for it. */
static void explain_triscs(FILE *out, const struct hang *hang, const struct ttg_wait *wait, struct ttg_finding *finding)
{
    finding->code = TTG_TRISC_MISMATCH;
    fprintf(out, ", on the %s processor.", ttg_stream_names[wait->stream]);
    for (uint32_t stream = TTG_STREAM_UNPACK; stream < TTG_STREAMS; stream++) {
        if (!(wait->triscs >> stream & 1))
            continue;
        const struct ttg_wait *theirs = ttg_wait_in_stream(hang->graph, wait->core, stream);
        fprintf(out, " The %s processor ", ttg_stream_names[stream]);
        if (theirs)
            print_blockage(out, hang, theirs, finding);
        else
            fputs("has returned.", out);
    }
}

static struct ttg_finding explain(const struct hang *hang, const struct ttg_wait *wait)
{
    struct ttg_finding finding = {.code = TTG_SEM_STUCK,
                                  .level = TTG_ERROR,
                                  .site_count = 1,
                                  .sites = {ttg_site_of(wait->core, wait->processor, wait->condition.site)}};
    FILE *out = fmemopen(finding.text, sizeof finding.text - 1, "w");
    if (!out)
        return finding;
    if (wait->condition.kind != TTG_WAIT_DST) {
        fputs("{0} waits for ", out);
        ttg_wait_print_subject(out, hang->plan, wait);
    }
    if (ttg_is_cb_wait(wait->condition.kind)) {
        explain_cb(out, hang, wait, &finding);
    } else if (ttg_is_word_wait(wait->condition.kind)) {
        explain_word(out, hang, wait, &finding);
    } else if (wait->condition.kind == TTG_WAIT_DST) {
        explain_dst(out, hang, wait, &finding);
    } else if (wait->processor == TTG_COMPUTE && wait->triscs >= 1U << TTG_STREAM_UNPACK) {
        explain_triscs(out, hang, wait, &finding);
    } else {
        fputs(", and nothing will arrive.", out);
    }
    fclose(out);
    return finding;
}

static bool is_alike(const struct ttg_plan *plan, const struct ttg_wait *a, const struct ttg_wait *b)
{
    return plan->cores[a->core].kernels[a->processor] == plan->cores[b->core].kernels[b->processor] &&
           memcmp(&a->condition, &b->condition, sizeof a->condition) == 0;
}

static char *list_blocked(const struct hang *hang, struct ttg_sources *sources)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fputs("Blocked threads:\n", out);
    bool listed[TTG_MAX_WAITS] = {0};
    for (uint32_t i = 0; i < hang->graph->count; i++) {
        if (listed[i])
            continue;
        const struct ttg_wait *wait = &hang->graph->waits[i];
        struct ttg_core_set cores = {0};
        for (uint32_t j = i; j < hang->graph->count; j++) {
            if (is_alike(hang->plan, wait, &hang->graph->waits[j])) {
                ttg_core_set_add(&cores, hang->graph->waits[j].core);
                listed[j] = true;
            }
        }
        if (wait->processor == TTG_COMPUTE)
            fprintf(out, "  compute (%s) on ", ttg_stream_names[wait->stream]);
        else
            fprintf(out, "  %s on ", ttg_processor_names[wait->processor]);
        ttg_core_set_print(out, hang->plan->chip, &cores);
        fputs(" waits at ", out);
        ttg_place_print(out, ttg_source_place(sources, ttg_site_of(wait->core, wait->processor, wait->condition.site)));
        fputs(" for ", out);
        ttg_wait_print_subject(out, hang->plan, wait);
        fputc('\n', out);
    }
    fclose(out);
    return text;
}

void ttg_hang_explain(const struct ttg_plan *plan, const struct ttg_wait_graph *graph,
                      const struct ttg_word_history *histories, struct ttg_sources *sources,
                      struct ttg_findings *findings)
{
    struct hang hang = {plan, graph, histories};
    bool first = true;
    for (uint32_t i = 0; i < graph->count; i++) {
        if (graph->waits[i].is_cause) {
            struct ttg_finding finding = explain(&hang, &graph->waits[i]);
            ttg_findings_add(findings, &finding, first ? list_blocked(&hang, sources) : NULL);
            first = false;
        }
    }
    if (first)
        ttg_findings_report(findings, TTG_KERNEL_CRASH, TTG_ERROR, (struct ttg_parties){0},
                            "The program is stuck, and a kernel has overwritten the record of what it waits for.");
}
