/* Transfers and barriers. Both ends of a transfer enter the history when it is issued. */
#include "analysis/races/state.h"

/* A kernel may wait on a word of a write this small, which makes it a signal. */
enum { SIGNAL_BYTES = 64 };

/* A word update on its way. What it does to the word is judged as it lands. */
struct ttg_flight {
    struct ttg_flight *next;
    uint32_t serial, landings_left;
    struct ttg_access *access;
};

struct issue {
    struct ttg_races *races;
    struct ttg_stream_state *stream;
    struct ttg_mover_state *mover;
    const struct ttg_request *request;
    struct ttg_target target;
    struct ttg_channel *channel;
    uint32_t core;
};

static struct ttg_access *new_access(const struct issue *issue, enum ttg_access_kind kind, uint32_t batch_kind)
{
    struct ttg_access *access = ttg_access_new(issue->races, issue->stream, kind, issue->request->site);
    access->channel = issue->channel;
    access->sequence = issue->channel->lane->sequence;
    access->word = issue->request->bytes == sizeof(uint32_t) && kind != TTG_ACCESS_READ_LANDING;
    if (batch_kind == TTG_BATCH_KINDS)
        return access;
    struct ttg_batch **batch = &issue->mover->batches[issue->request->noc][batch_kind][issue->request->transaction];
    if (!*batch) {
        *batch = ttg_heap_new(&issue->races->heap, sizeof **batch);
        (*batch)->references = 1;
    }
    access->batch = *batch;
    access->batch->references++;
    return access;
}

static struct ttg_range local_range(const struct issue *issue)
{
    return (struct ttg_range){false, issue->core, issue->request->local, issue->request->bytes};
}

static struct ttg_range remote_range(const struct issue *issue, uint32_t n)
{
    const struct ttg_target *target = &issue->target;
    uint32_t index = target->dram ? target->bank : ttg_target_core(issue->races->plan->chip, target, n);
    return (struct ttg_range){target->dram, index, target->address, issue->request->bytes};
}

static void touch_once(const struct issue *issue, enum ttg_access_kind kind, uint32_t batch_kind,
                       struct ttg_range range)
{
    struct ttg_access *access = new_access(issue, kind, batch_kind);
    ttg_touch(issue->races, access, &issue->stream->clock, range);
    ttg_access_drop(access);
}

/* A copy onto itself changes nothing. */
static bool is_in_place(const struct issue *issue, struct ttg_range remote)
{
    return !remote.dram && remote.index == issue->core && remote.address == issue->request->local;
}

static void imply_proof(const struct issue *issue, enum ttg_stage stage)
{
    struct ttg_mover_state *mover = issue->mover;
    if (issue->channel->last_write == 0)
        return;
    uint32_t i = 0;
    while (i < mover->implied_count &&
           (mover->implied[i].channel != issue->channel || mover->implied[i].stage != stage))
        i++;
    if (i < TTG_IMPLIED_PROOFS) {
        mover->implied[i] = (struct ttg_implied_proof){issue->channel, issue->channel->last_write, stage};
        mover->implied_count += i == mover->implied_count;
    }
}

static void see_read(const struct issue *issue)
{
    issue->mover->read_since_flag[issue->request->noc] = true;
    imply_proof(issue, TTG_READS_LANDED);
    if (is_in_place(issue, remote_range(issue, 0)))
        return;
    touch_once(issue, TTG_ACCESS_READ_SOURCE, TTG_READS_LANDED, remote_range(issue, 0));
    touch_once(issue, TTG_ACCESS_READ_LANDING, TTG_READS_LANDED, local_range(issue));
}

static void launch_word(const struct issue *issue, struct ttg_access *access, uint32_t serial)
{
    struct ttg_mover_state *mover = issue->mover;
    struct ttg_flight *flight = ttg_heap_new(&issue->races->heap, sizeof *flight);
    *flight =
        (struct ttg_flight){.serial = serial, .landings_left = issue->target.cores, .access = ttg_access_hold(access)};
    *(mover->flights ? &mover->last_flight->next : &mover->flights) = flight;
    mover->last_flight = flight;
    ttg_note_signal(issue->stream, access->site);
}

static void see_update(const struct issue *issue, enum ttg_access_kind kind, enum ttg_stage stage, uint32_t serial)
{
    const struct ttg_target *target = &issue->target;
    struct ttg_access *access = new_access(issue, kind, issue->request->flags & TTG_POSTED ? TTG_BATCH_KINDS : stage);
    access->word = ttg_is_word_update(issue->request, target);
    if (!target->dram && issue->request->bytes <= SIGNAL_BYTES)
        ttg_access_keep_clock(access, issue->stream);
    if (access->word)
        launch_word(issue, access, serial);
    for (uint32_t n = 0; n < (target->dram ? 1 : target->cores) && !access->word; n++)
        if (!is_in_place(issue, remote_range(issue, n)))
            ttg_touch(issue->races, access, &issue->stream->clock, remote_range(issue, n));
    ttg_access_drop(access);
}

static void see_write(const struct issue *issue, uint32_t serial)
{
    const struct ttg_request *request = issue->request;
    uint32_t sent = request->flags & TTG_CAPTURED ? TTG_FLAGS_SENT : TTG_WRITES_SENT;
    if (request->flags & TTG_CAPTURED)
        issue->mover->read_since_flag[request->noc] = false;
    if (!(request->flags & TTG_INLINE))
        touch_once(issue, TTG_ACCESS_WRITE_SOURCE, request->flags & TTG_POSTED ? TTG_POSTED_SENT : sent,
                   local_range(issue));
    see_update(issue, TTG_ACCESS_WRITE_LANDING, TTG_WRITES_LANDED, serial);
    issue->channel->last_write = issue->channel->lane->sequence;
    issue->channel->last_write_site = request->site;
}

/* Shipped kernels rely on an increment staying behind a write to the same core, which the chip does not promise. */
static void see_increment(const struct issue *issue, uint32_t serial)
{
    const struct ttg_request *request = issue->request;
    bool unacknowledged = issue->mover->batches[request->noc][TTG_WRITES_LANDED][request->transaction];
    if (issue->races->plan->options.strict && unacknowledged &&
        issue->channel->last_write + 1 == issue->channel->lane->sequence && issue->channel->last_write)
        ttg_findings_report(
            issue->races->findings, TTG_SIGNAL_BEFORE_DATA, TTG_NOTE,
            (struct ttg_parties){{ttg_site_in_stream(issue->stream->id, request->site),
                                  ttg_site_in_stream(issue->stream->id, issue->channel->last_write_site)}},
            "{0} increments right behind the write at {1}, with no barrier. The increment may overtake "
            "part of the data.");
    imply_proof(issue, TTG_ATOMICS_LANDED);
    see_update(issue, TTG_ACCESS_INCREMENT, TTG_ATOMICS_LANDED, serial);
}

void ttg_transfer_see_issue(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    struct ttg_core_state *core = &races->cores[event->core];
    const struct ttg_request *request = &event->issue.request;
    struct issue issue = {.races = races, .stream = stream, .request = request, .core = event->core};
    if (event->stream >= TTG_DATA_MOVERS ||
        ttg_target_resolve(races->plan->chip, event->core, request, &issue.target) != TTG_TARGET_OK)
        return;
    struct ttg_channel_lane *lane = &core->lanes[request->noc][request->vc % TTG_VCS];
    lane->sequence++;
    issue.mover = &core->movers[event->stream];
    issue.channel = ttg_lane_channel(&races->heap, lane, request, &issue.target);
    if (request->kind == TTG_READ)
        see_read(&issue);
    else
        (request->kind == TTG_WRITE ? see_write : see_increment)(&issue, event->issue.serial);
}

void ttg_transfer_see_landing(struct ttg_races *races, const struct ttg_event *event)
{
    if (event->stream >= TTG_DATA_MOVERS || event->landing.core >= races->plan->chip->cores)
        return;
    struct ttg_mover_state *mover = &races->cores[event->core].movers[event->stream];
    struct ttg_flight *previous = NULL, *flight = mover->flights;
    for (; flight && flight->serial != event->landing.serial; flight = flight->next)
        previous = flight;
    if (!flight)
        return;
    ttg_word_see_update(races, flight->access,
                        (struct ttg_word_change){event->landing.core, event->landing.address, event->landing.before,
                                                 event->landing.after});
    if (--flight->landings_left > 0)
        return;
    *(previous ? &previous->next : &mover->flights) = flight->next;
    if (mover->last_flight == flight)
        mover->last_flight = previous;
    ttg_access_drop(flight->access);
    free(flight);
}

static void close_batch(struct ttg_batch **batch, uint32_t epoch)
{
    if (*batch)
        (*batch)->epoch = epoch;
    ttg_batch_drop(*batch);
    *batch = NULL;
}

void ttg_transfer_see_barrier(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    uint32_t noc = event->barrier.noc, kinds = event->barrier.stages;
    if (event->stream >= TTG_DATA_MOVERS || noc >= TTG_NOCS)
        return;
    struct ttg_mover_state *mover = &races->cores[event->core].movers[event->stream];
    if (kinds >> TTG_WRITES_SENT & 1 || (kinds >> TTG_READS_LANDED & 1 && mover->read_since_flag[noc]))
        kinds |= 1U << TTG_FLAGS_SENT;
    for (uint32_t kind = 0; kind < TTG_BATCH_KINDS; kind++)
        for (uint32_t id = 0; id < TTG_TRANSACTION_IDS && kinds >> kind & 1; id++)
            if (event->barrier.transaction == id || event->barrier.transaction == TTG_ANY_TRANSACTION)
                close_batch(&mover->batches[noc][kind][id], ttg_epoch(stream));
    for (uint32_t i = mover->implied_count; i-- > 0;) {
        struct ttg_implied_proof proof = mover->implied[i];
        if (kinds >> proof.stage & 1 && proof.channel->request.noc == noc) {
            ttg_channel_prove(&races->heap, proof.channel, proof.sequence, TTG_ANYWHERE, stream->id, ttg_epoch(stream));
            mover->implied[i] = mover->implied[--mover->implied_count];
        }
    }
}

void ttg_transfers_free(struct ttg_core_state *core)
{
    for (struct ttg_mover_state *mover = core->movers; mover < core->movers + TTG_DATA_MOVERS; mover++) {
        for (struct ttg_flight *flight = mover->flights, *next; flight; flight = next) {
            next = flight->next;
            ttg_access_drop(flight->access);
            free(flight);
        }
        for (uint32_t noc = 0; noc < TTG_NOCS; noc++)
            for (uint32_t kind = 0; kind < TTG_BATCH_KINDS; kind++)
                for (uint32_t id = 0; id < TTG_TRANSACTION_IDS; id++)
                    ttg_batch_drop(mover->batches[noc][kind][id]);
    }
    for (uint32_t noc = 0; noc < TTG_NOCS; noc++)
        for (uint32_t vc = 0; vc < TTG_VCS; vc++)
            ttg_lane_free(&core->lanes[noc][vc]);
}
