#include "analysis/outputs/cb_review.h"

#include <stdio.h>
#include <string.h>

#include "chip/format.h"

struct review {
    const struct ttg_plan *plan;
    struct ttg_findings *findings;
    uint32_t core, index;
    const struct ttg_cb_config *config;
    const struct ttg_cb_block *cb;
};

struct ttg_site ttg_last_cb_call(const struct ttg_cb_block *cb, uint32_t core, enum ttg_cb_call call)
{
    uint32_t processor = 0;
    while (processor + 1 < TTG_PROCESSORS && !cb->last_site[call][processor])
        processor++;
    return ttg_site_of(core, processor, cb->last_site[call][processor]);
}

static enum ttg_cb_call opening_call(enum ttg_cb_side side)
{
    return side == TTG_CB_PRODUCER ? TTG_CB_RESERVE : TTG_CB_WAIT;
}

static enum ttg_cb_call closing_call(enum ttg_cb_side side)
{
    return side == TTG_CB_PRODUCER ? TTG_CB_PUSH : TTG_CB_POP;
}

/* A mask of the processors that have made a call on that side. */
static uint32_t users_of(const struct ttg_cb_block *cb, enum ttg_cb_side side)
{
    uint32_t users = 0;
    for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
        if (cb->last_site[opening_call(side)][processor] || cb->last_site[closing_call(side)][processor])
            users |= 1U << processor;
    return users;
}

/* Whether the thread waited again for the same pages of a CB that it never popped, while more kept arriving. */
static bool lacks_a_pop(const struct review *review, uint32_t processor)
{
    const struct ttg_cb_block *cbs = ttg_plan_core(review->plan, review->core).block->cbs;
    for (const struct ttg_cb_block *cb = cbs; cb < cbs + review->plan->chip->arch->cbs; cb++)
        if (cb->last_site[TTG_CB_WAIT][processor] && !cb->popped && cb->stale_waits &&
            cb->releases[TTG_CB_PRODUCER] > 1)
            return true;
    return false;
}

/* Returns TTG_LEVELS if there is nothing to report. */
static enum ttg_level judge_stray(const struct review *review, enum ttg_cb_side side, uint32_t processor,
                                  const struct ttg_stray *stray)
{
    uint32_t self = 1U << processor, users = users_of(review->cb, side), others = users_of(review->cb, !side);
    bool releases = review->cb->last_site[closing_call(side)][processor];
    /* It is the thread's own scratch, or the threads share the work in a way of their own. */
    if (others & self || users & ~self || (!others && !releases))
        return TTG_LEVELS;
    /* Popping a buffer that no one fills harms nothing, unless another was meant. tt-metal's group norm does it. */
    if (!others && side == TTG_CB_CONSUMER && stray->kind == TTG_STRAY_RELEASE && !lacks_a_pop(review, processor))
        return TTG_LEVELS;
    if (stray->signalled || (stray->informed && !(users & self)))
        return review->plan->options.check || !(users & self) ? TTG_LEVELS : TTG_WARNING;
    if (side == TTG_CB_PRODUCER)
        return others ? TTG_ERROR : TTG_WARNING;
    /* A page that was popped too early is safe if it is never filled again. */
    uint32_t page = stray->given + stray->page;
    bool refilled = atomic_load(&review->cb->pushed) > page || page < review->config->pages;
    return refilled || stray->kind != TTG_STRAY_TRANSFER ? TTG_ERROR : TTG_WARNING;
}

static void print_stray(FILE *out, const struct review *review, enum ttg_cb_side side, const struct ttg_stray *stray)
{
    static const char *const verbs[TTG_STRAY_KINDS][TTG_CB_SIDES] = {
        [TTG_STRAY_TILE] = {"packs into", "reads"},
        [TTG_STRAY_TRANSFER] = {"reads over the NoC into", "sends"},
        [TTG_STRAY_RELEASE] = {"pushes", "pops"},
    };
    static const struct {
        const char *call, *noun, *release;
    } words[TTG_CB_SIDES] = {{"cb_reserve_back", "reserve", "push"}, {"cb_wait_front", "wait", "pop"}};
    bool behind = stray->kind == TTG_STRAY_TRANSFER && stray->given > 0 && stray->held == 0 && stray->page > 0;
    fprintf(out, "{0} %s ", verbs[stray->kind][side]);
    if (stray->kind == TTG_STRAY_RELEASE)
        fprintf(out, "%u page%s", stray->page + 1, ttg_plural(stray->page + 1));
    else if (behind)
        fputs("a page", out);
    else
        fprintf(out, "page %u", stray->page);
    fprintf(out, " of CB %u", review->index);
    if (stray->held > 0)
        fprintf(out, ", but the %s at {1} covers only %u page%s. Call %s for %u.", words[side].noun, stray->held,
                ttg_plural(stray->held), words[side].call, stray->page + 1);
    else if (stray->window_site)
        fprintf(out, ", which no %s covers since the %s at {1}. Call %s first%s.", words[side].call,
                words[side].release, words[side].call, behind ? ", and take the pointer again" : "");
    else
        fprintf(out, ", which no %s covers. Call %s first.", words[side].call, words[side].call);
}

static void report_stray(const struct review *review, enum ttg_cb_side side, uint32_t processor)
{
    struct ttg_stray stray = review->cb->strays[side][processor];
    atomic_signal_fence(memory_order_seq_cst); /* the checks are of the copy */
    enum ttg_level level =
        stray.site && stray.kind < TTG_STRAY_KINDS ? judge_stray(review, side, processor, &stray) : TTG_LEVELS;
    if (level == TTG_LEVELS)
        return;
    struct ttg_site other = ttg_last_cb_call(review->cb, review->core, closing_call(!side));
    if (!other.offset)
        other = ttg_last_cb_call(review->cb, review->core, opening_call(!side));
    struct ttg_finding finding = {.code = TTG_CB_OUTSIDE_WINDOW,
                                  .level = level,
                                  .time_ns = stray.time_ns,
                                  .site_count = 3,
                                  .sites = {ttg_site_of(review->core, processor, stray.site),
                                            ttg_site_of(review->core, processor, stray.window_site), other}};
    FILE *out = fmemopen(finding.text, sizeof finding.text - 1, "w");
    if (out) {
        print_stray(out, review, side, &stray);
        if (other.offset)
            fputs(side == TTG_CB_PRODUCER ? " Its consumer, at {2}, may still be using that space."
                                          : " Its producer, at {2}, may not have got that far.",
                  out);
        fclose(out);
    }
    ttg_findings_add(review->findings, &finding, NULL);
}

static void report_forgotten_push(const struct review *review)
{
    struct ttg_site pack = ttg_site_of(review->core, TTG_COMPUTE, atomic_load(&review->cb->unpushed_site));
    struct ttg_site reserve = ttg_last_cb_call(review->cb, review->core, TTG_CB_RESERVE);
    struct ttg_site wait = ttg_last_cb_call(review->cb, review->core, TTG_CB_WAIT);
    if (pack.offset && wait.offset)
        ttg_findings_report(review->findings, TTG_CB_STARVED, TTG_ERROR, (struct ttg_parties){{wait, reserve, pack}},
                            "{0} waits for CB %u, which holds nothing. Its producer reserved pages at {1} and never "
                            "pushed them, so {2} has packed on past the CB's end. Call cb_push_back.",
                            review->index);
    else if (pack.offset)
        ttg_findings_report(
            review->findings, TTG_BUFFER_OVERRUN, TTG_ERROR, (struct ttg_parties){{pack, reserve}},
            "{0} packs past the end of CB %u, because the pages reserved at {1} were never pushed. Call cb_push_back.",
            review->index);
}

/* Compute keeps scalers and weights to the end. They fill their CB, or outlast the pages of another. */
static bool is_resident(const struct review *review)
{
    const struct ttg_cb_block *cb = review->cb;
    if (atomic_load(&cb->popped) > 0 || !cb->last_site[TTG_CB_WAIT][TTG_COMPUTE])
        return false;
    const struct ttg_cb_block *cbs = ttg_plan_core(review->plan, review->core).block->cbs;
    for (uint32_t other = 0; other < review->plan->chip->arch->cbs; other++)
        if (cbs[other].last_site[TTG_CB_POP][TTG_COMPUTE] && atomic_load(&cbs[other].popped) > atomic_load(&cb->pushed))
            return true;
    return atomic_load(&cb->pushed) == review->config->pages;
}

static const void *bytes_of_page(const struct review *review, uint32_t pages_before)
{
    const struct ttg_cb_config *config = review->config;
    return (const uint8_t *)ttg_plan_core(review->plan, review->core).l1 + config->address +
           (size_t)(pages_before % config->pages) * config->page_bytes;
}

/* The consumer waited once for each page that was pushed, but some waits gave it an old page again. That is harmless if
 * the producer only repeats itself. */
static bool took_old_pages_for_new(const struct review *review)
{
    const uint32_t pushed = atomic_load(&review->cb->pushed), waits = atomic_load(&review->cb->stale_waits) + 1;
    if (waits <= 1 || atomic_load(&review->cb->awaited) != pushed)
        return false;
    const uint32_t block = pushed % waits == 0 ? pushed / waits : 1;
    for (uint32_t page = 0; page < review->config->pages && page + block < pushed; page++)
        if (memcmp(bytes_of_page(review, pushed - 1 - page), bytes_of_page(review, pushed - 1 - page - block),
                   review->config->page_bytes) != 0)
            return true;
    return false;
}

static void note_if_open(const struct review *review)
{
    const struct ttg_cb_block *cb = review->cb;
    int32_t fill = ttg_cb_fill(cb);
    struct ttg_site pop = ttg_last_cb_call(cb, review->core, TTG_CB_POP);
    struct ttg_site consumer = pop.offset ? pop : ttg_last_cb_call(cb, review->core, TTG_CB_WAIT);
    const char *fate = pop.offset ? ", the last at {1}" : consumer.offset ? ", though {1} waits for them" : "";
    if (fill > 0 && took_old_pages_for_new(review))
        ttg_findings_report(
            review->findings, TTG_CB_LEFT_OPEN, TTG_WARNING,
            (struct ttg_parties){
                {ttg_last_cb_call(cb, review->core, TTG_CB_WAIT), ttg_last_cb_call(cb, review->core, TTG_CB_PUSH)}},
            "{0} waits for the %u pages that {1} pushes to CB %u, but %u are popped. So it is given old "
            "pages again, and never the last. Call cb_pop_front after each wait.",
            atomic_load(&cb->pushed), review->index, atomic_load(&cb->popped));
    else if (fill > 0 && !is_resident(review))
        ttg_findings_report(review->findings, TTG_CB_LEFT_OPEN, TTG_NOTE,
                            (struct ttg_parties){{ttg_last_cb_call(cb, review->core, TTG_CB_PUSH), consumer}},
                            "CB %u ends with %d page%s left in it: %u pushed, the last at {0}, and %u popped%s.",
                            review->index, fill, ttg_plural((uint64_t)fill), atomic_load(&cb->pushed),
                            atomic_load(&cb->popped), fate);
    if (atomic_load(&cb->last_turn[TTG_CB_RESERVE]) > atomic_load(&cb->last_turn[TTG_CB_PUSH]))
        ttg_findings_report(review->findings, TTG_CB_LEFT_OPEN, TTG_NOTE,
                            (struct ttg_parties){{ttg_last_cb_call(cb, review->core, TTG_CB_RESERVE)}},
                            "CB %u ends with pages that were reserved at {0} and never pushed.", review->index);
}

/* A kernel is built once, with the format that the last of its cores gives each CB. */
static void check_format(const struct review *review, uint32_t processor)
{
    const struct ttg_plan *plan = review->plan;
    uint32_t kernel = plan->cores[review->core].kernels[processor], last = plan->chip->cores - 1;
    uint32_t site = review->cb->last_site[TTG_CB_RESERVE][processor];
    site = site ? site : review->cb->last_site[TTG_CB_WAIT][processor];
    if (!site)
        return;
    while (plan->cores[last].kernels[processor] != kernel || plan->cores[last].cbs[review->index].pages == 0)
        last--;
    uint32_t built_for = plan->cores[last].cbs[review->index].format;
    if (built_for != review->config->format)
        ttg_findings_report(review->findings, TTG_CB_BAD_CONFIG, TTG_WARNING,
                            (struct ttg_parties){{ttg_site_of(review->core, processor, site)}},
                            "{0} uses CB %u, which is %s on %s and %s on %s. A kernel is built once for all its cores, "
                            "with one format and tile size for each CB.",
                            review->index, ttg_cb_format_info(review->config->format)->metal_name,
                            ttg_core_phrase(plan, review->core).text, ttg_cb_format_info(built_for)->metal_name,
                            ttg_core_phrase(plan, last).text);
}

void ttg_review_cbs(const struct ttg_plan *plan, bool completed, struct ttg_findings *findings)
{
    for (uint32_t core = 0; core < plan->chip->cores; core++) {
        for (uint32_t index = 0; index < plan->chip->arch->cbs && ttg_core_runs(plan, core); index++) {
            struct review review = {plan,
                                    findings,
                                    core,
                                    index,
                                    &plan->cores[core].cbs[index],
                                    &ttg_plan_core(plan, core).block->cbs[index]};
            if (review.config->pages == 0)
                continue;
            for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++) {
                check_format(&review, processor);
                report_stray(&review, TTG_CB_PRODUCER, processor);
                report_stray(&review, TTG_CB_CONSUMER, processor);
            }
            report_forgotten_push(&review);
            if (completed && !review.config->on_tensor)
                note_if_open(&review);
        }
    }
}
