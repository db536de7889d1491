/* Semaphores and flags. A wait is ordered after the earliest update that could have ended it, and after the
 * increments that this one counted on, but not after updates that merely happened to land in time. */
#include <string.h>

#include "analysis/races/state.h"

enum { MOST_UPDATES = 256 };

struct update {
    struct ttg_access *access;
    uint32_t after;
    bool value_known, idle; /* idle: it left the value as it was */
    uint64_t serial, sent;  /* how many updates the word had had with this one: in all, and from its senders */
};

/* A word that semaphore calls or single-word transfers have touched. */
struct ttg_word {
    struct ttg_word *next;
    uint32_t core, address;
    uint32_t initial;      /* its value before the first update that is kept */
    struct ttg_clock past; /* of the updates that are no longer kept */
    bool watched;          /* some kernel has waited on it */
    bool has_waits;        /* by a call, so its loads only look at the value */
    struct exact_wait {
        uint32_t stream_id, epoch, site, value; /* epoch is 0 once the word has moved on from that value */
    } exact;
    struct last_wait {
        uint32_t stream_id, epoch, value; /* epoch is 0 before the first */
        uint64_t serial;                  /* of the update that ended it */
        bool varies;                      /* the waits on this word are for more than one value */
    } last;
    struct ttg_suspect *suspect;
    struct ttg_surplus *surplus;
    struct ttg_word_senders senders;
    uint64_t serial;
    uint32_t count;
    struct update *updates;
};

static struct ttg_word **bucket_of(struct ttg_races *races, uint32_t core, uint32_t address)
{
    return &races->cores[core].words[(address * 0x9E3779B1U >> 16) % TTG_WORD_BUCKETS];
}

static struct ttg_word *find_word(struct ttg_races *races, uint32_t core, uint32_t address)
{
    struct ttg_word *word = *bucket_of(races, core, address);
    while (word && word->address != address)
        word = word->next;
    return word;
}

static struct ttg_word *word_of(struct ttg_races *races, uint32_t core, uint32_t address)
{
    struct ttg_word *word = find_word(races, core, address);
    if (!word) {
        word = ttg_heap_new(&races->heap, sizeof *word);
        *word = (struct ttg_word){
            .next = *bucket_of(races, core, address), .core = core, .address = address, .past.core = core};
        *bucket_of(races, core, address) = word;
    }
    return word;
}

static struct ttg_range word_range(uint32_t core, uint32_t address)
{
    return (struct ttg_range){false, core, address, sizeof(uint32_t)};
}

static void forget_oldest(struct ttg_races *races, struct ttg_word *word, uint32_t count, bool keep_order)
{
    if (count == 0)
        return;
    for (uint32_t i = 0; i < count; i++) {
        if (keep_order)
            ttg_clock_join(&races->heap, &word->past, &word->updates[i].access->clock, races->streams);
        word->initial = word->updates[i].after;
        ttg_access_drop(word->updates[i].access);
    }
    word->count -= count;
    memmove(word->updates, word->updates + count, word->count * sizeof word->updates[0]);
}

static bool is_before(const struct ttg_word *word, const struct ttg_access *earlier, const struct ttg_access *later)
{
    return ttg_ordered_before(earlier, later, word->core, &later->clock);
}

/* The wait sees its value only if it comes before the update that changes it. Shipped kernels do raise a flag twice in
 * a row and rely on the waiter's speed, so a store is only warned of. */
static void check_exact_wait(struct ttg_races *races, struct ttg_word *word, const struct update *update)
{
    const struct exact_wait wait = word->exact;
    const struct ttg_access *access = update->access;
    if (wait.epoch == 0 || !update->value_known || update->after == wait.value)
        return;
    word->exact.epoch = 0;
    bool increments = access->kind == TTG_ACCESS_INCREMENT;
    if (ttg_clock_get(&access->clock, wait.stream_id) >= wait.epoch)
        return;
    if (increments)
        ttg_suspects_see_race(races, wait.stream_id, access->stream_id);
    ttg_findings_report(
        races->findings, TTG_SEM_STUCK, increments ? TTG_ERROR : TTG_WARNING,
        (struct ttg_parties){
            {ttg_site_in_stream(wait.stream_id, wait.site), ttg_site_in_stream(access->stream_id, access->site)}},
        "{0} waits for %s to equal %u, but the %s from {1} on %s can make it %u first, and then the wait never "
        "ends. Use noc_semaphore_wait_min, or hold that back until this kernel has replied.",
        ttg_l1_phrase(races->plan, word->core, word->address).text, wait.value, increments ? "increment" : "store",
        ttg_core_phrase(races->plan, ttg_access_core(access)).text, update->after);
}

static void check_update(struct ttg_races *races, struct ttg_word *word, const struct update *update)
{
    check_exact_wait(races, word, update);
    const struct ttg_access *access = update->access;
    bool increments = access->kind == TTG_ACCESS_INCREMENT;
    for (const struct update *other = word->updates; other < word->updates + word->count; other++) {
        bool other_increments = other->access->kind == TTG_ACCESS_INCREMENT;
        bool commute = increments ? other_increments : !other_increments && other->after == update->after;
        commute |= access->atomic && other->access->atomic;
        /* An idle core inside a rectangle collects flags that nobody reads. */
        bool unread = !word->watched && access->channel && other->access->channel;
        if (other == update || !other->value_known || commute || unread || is_before(word, other->access, access) ||
            is_before(word, access, other->access) ||
            ttg_surplus_orders(races, other->access, word->core, &access->clock))
            continue;
        bool this_stores = !increments && (other_increments || !access->channel || other->access->channel);
        const struct update *store = this_stores ? update : other;
        ttg_report_lost_update(races, store->access, store->after, this_stores ? other->access : access,
                               word_range(word->core, word->address));
    }
}

/* Before the first wait, only a transfer is known to come from somebody else. */
static void note_sender(struct ttg_word *word, const struct ttg_access *access)
{
    struct ttg_word_senders *senders = &word->senders;
    if (!access->channel && (word->last.epoch == 0 || access->stream_id == word->last.stream_id))
        return;
    if (senders->updates++ == 0) {
        senders->first = ttg_site_in_stream(access->stream_id, access->site);
        senders->increments = access->kind == TTG_ACCESS_INCREMENT;
    }
    ttg_core_set_add(&senders->cores, ttg_access_core(access));
}

static struct update *add_update(struct ttg_races *races, struct ttg_word *word, struct ttg_access *access,
                                 uint32_t before)
{
    if (word->count == MOST_UPDATES)
        forget_oldest(races, word, MOST_UPDATES / 4, true);
    TTG_HEAP_GROW(&races->heap, word->updates, word->count);
    if (word->count == 0)
        word->initial = before;
    note_sender(word, access);
    word->updates[word->count] =
        (struct update){.access = ttg_access_hold(access), .serial = ++word->serial, .sent = word->senders.updates};
    return &word->updates[word->count++];
}

/* A store that leaves the value as it was cannot disturb a reader. */
static void touch_word(struct ttg_races *races, struct ttg_access *access, struct ttg_word_change change)
{
    if (change.before != change.after)
        ttg_touch(races, access, &access->clock, word_range(change.core, change.address));
}

void ttg_word_see_update(struct ttg_races *races, struct ttg_access *access, struct ttg_word_change change)
{
    if (change.address >= races->plan->chip->arch->l1_bytes)
        return;
    struct ttg_word *word = word_of(races, change.core, change.address);
    struct update *update = add_update(races, word, access, change.before);
    update->after = change.after;
    update->value_known = true;
    update->idle = change.before == change.after && !access->atomic;
    check_update(races, word, update);
    touch_word(races, access, change);
}

static void observe(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_access *access)
{
    ttg_acquire(races, stream, &access->clock);
    if (access->channel)
        ttg_channel_prove(&races->heap, access->channel, access->sequence, stream->clock.core, stream->id,
                          ttg_epoch(stream));
}

/* The stream has seen the value that the first `count` updates left: the last store, and the increments since. */
static void observe_updates(struct ttg_races *races, struct ttg_stream_state *stream, struct ttg_word *word,
                            uint32_t count)
{
    uint32_t first = count;
    while (first > 0 && word->updates[--first].access->kind == TTG_ACCESS_INCREMENT)
        continue;
    if (count == 0 || word->updates[first].access->kind == TTG_ACCESS_INCREMENT)
        ttg_acquire(races, stream, &word->past);
    for (uint32_t i = first; i < count; i++)
        if (!ttg_ended_before(word->updates[i].access, word->core, &stream->clock))
            observe(races, stream, word->updates[i].access);
    word->watched = true;
}

/* A flag that was written as part of something larger, or by a raw store to a word that is no semaphore. */
static const struct ttg_access *plain_flag(const struct ttg_races *races, uint32_t core, uint32_t address)
{
    for (uint32_t i = 0; i < TTG_STREAMS; i++) {
        const struct ttg_stream_state *stream = &races->cores[core].streams[i];
        if (stream->announced && stream->announced_address == address)
            return stream->announced;
    }
    const struct ttg_interval *interval = ttg_history_at(&races->cores[core].l1, address);
    return interval && interval->write && interval->write->has_clock ? interval->write : NULL;
}

static bool satisfies(const struct ttg_event *wait, uint32_t value)
{
    return wait->word.at_least ? value >= wait->word.value : value == wait->word.value;
}

/* How many updates a wait needs, given that it cannot see a value older than the first `known` left. */
static uint32_t updates_needed(const struct ttg_word *word, uint32_t known, const struct ttg_event *wait)
{
    if (known == 0 && word->count > 0 && satisfies(wait, word->initial))
        return 0;
    for (uint32_t i = known ? known - 1 : 0; i < word->count; i++)
        if (!word->updates[i].value_known || satisfies(wait, word->updates[i].after))
            return i + 1;
    return UINT32_MAX;
}

static bool waited_last(const struct ttg_word *word, const struct ttg_stream_state *stream)
{
    return word->last.epoch != 0 && word->last.stream_id == stream->id;
}

/* A thread that waits for changing counts may well wait for one twice. */
static void check_repetition(struct ttg_races *races, const struct ttg_stream_state *stream, struct ttg_ended_wait wait,
                             enum ttg_word_wait kind)
{
    struct ttg_word *word = wait.word;
    const struct last_wait last = word->last;
    const bool again = waited_last(word, stream);
    word->last = (struct last_wait){stream->id, ttg_epoch(stream), wait.value, wait.serial,
                                    last.varies || (again && last.value != wait.value)};
    if (word->last.varies)
        ttg_suspect_dismiss(word->suspect);
    else if (again && last.serial == wait.serial && !word->suspect)
        word->suspect = ttg_suspect_new(races,
                                        (struct ttg_repeated_wait){stream->id, ttg_epoch(stream), wait.site,
                                                                   word->address, wait.value, kind, wait.sent},
                                        &word->senders);
}

/* `ending` is the update that the call returned on, or NULL for the word's first value. */
static void check_repeated_call(struct ttg_races *races, const struct ttg_stream_state *stream, struct ttg_word *word,
                                const struct ttg_event *call, const struct update *ending)
{
    check_repetition(races, stream,
                     (struct ttg_ended_wait){word, call->site, call->word.value, ending ? ending->serial : 0,
                                             ending ? ending->sent : 0},
                     call->word.at_least ? TTG_WAITS_TO_REACH : TTG_WAITS_TO_EQUAL);
}

/* How many of the updates the stream knows to have landed. */
static uint32_t updates_known(const struct ttg_word *word, const struct ttg_stream_state *stream)
{
    uint32_t known = word->count;
    while (known > 0 && !ttg_ended_before(word->updates[known - 1].access, word->core, &stream->clock))
        known--;
    return known;
}

/* Had the wait come sooner, it might have returned on an old value. It then raced with what came since. */
void ttg_word_see_passed(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    struct ttg_word *word = find_word(races, event->core, event->word.address);
    const uint32_t needed = word ? updates_needed(word, updates_known(word, stream), event) : 0;
    if (needed == 0 || needed >= word->count || word->updates[needed - 1].serial != word->last.serial)
        return;
    check_repeated_call(races, stream, word, event, &word->updates[needed - 1]);
    ttg_suspects_see_race(races, stream->id, word->updates[needed].access->stream_id);
}

void ttg_word_see_wait(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    if (event->word.address >= races->plan->chip->arch->l1_bytes)
        return;
    struct ttg_word *word = word_of(races, event->core, event->word.address);
    word->has_waits = true;
    uint32_t known = updates_known(word, stream);
    uint32_t needed = updates_needed(word, known, event);
    const struct ttg_access *flag = needed == UINT32_MAX ? plain_flag(races, event->core, word->address) : NULL;
    if (flag)
        observe(races, stream, flag);
    if (needed != UINT32_MAX || (word->count == 0 && !flag))
        check_repeated_call(races, stream, word, event, needed - 1 < word->count ? &word->updates[needed - 1] : NULL);
    observe_updates(races, stream, word, needed == UINT32_MAX ? word->count : needed);
    if (!event->word.at_least) {
        word->exact = (struct exact_wait){stream->id, ttg_epoch(stream), event->site, event->word.value};
        for (uint32_t i = needed; i < word->count; i++)
            check_exact_wait(races, word, &word->updates[i]);
    }
    /* Updates before the last store that the waiter knew of can satisfy no wait and race with nothing new. */
    while (known > 0 && word->updates[known - 1].access->kind == TTG_ACCESS_INCREMENT)
        known--;
    forget_oldest(races, word, known ? known - 1 : 0, false);
}

static bool is_semaphore(struct ttg_races *races, uint32_t core, uint32_t address)
{
    return find_word(races, core, address) || ttg_plan_semaphore_at(races->plan, address) < TTG_SEMAPHORES;
}

/* The value that a load finds says nothing of the updates that have not changed it. */
static uint32_t updates_seen_by_a_load(const struct ttg_word *word)
{
    uint32_t count = word->count;
    while (count > 0 && word->updates[count - 1].idle)
        count--;
    return count;
}

/* That one is observed with the other updates, if the load needs it. */
static bool is_last_update(const struct ttg_word *word, const struct ttg_access *access)
{
    const struct update *last = word->count > 0 ? &word->updates[word->count - 1] : NULL;
    return last && last->access->channel && last->access->channel == access->channel &&
           last->access->sequence == access->sequence;
}

/* It must not be the first that is kept. */
static bool raises_count(const struct update *update)
{
    return update->access->kind == TTG_ACCESS_INCREMENT && update->after > update[-1].after;
}

/* A comparison does not say whether the bound itself would do, so the poll needs the first count above it. */
static uint32_t set_surplus_aside(struct ttg_races *races, const struct ttg_stream_state *stream, struct ttg_word *word,
                                  const struct ttg_event *load, uint32_t seen)
{
    uint32_t needed = seen;
    while (needed > 1 && word->updates[needed - 2].after > load->access.bound &&
           raises_count(&word->updates[needed - 1]))
        needed--;
    if (needed < seen)
        word->surplus = ttg_surplus_new(races, stream);
    for (uint32_t i = needed; i < seen; i++)
        ttg_surplus_add(races, word->surplus, word->updates[i].access);
    return needed;
}

/* A count that was above the bound at the last poll, and has only risen, gives the same answer whether or not its new
 * increments have landed. Returns how many of the `seen` updates the load needs. */
static uint32_t updates_polled_for(struct ttg_races *races, const struct ttg_stream_state *stream,
                                   struct ttg_word *word, const struct ttg_event *load, uint32_t seen)
{
    if (load->access.comparisons != TTG_ONE_BOUND || word->has_waits)
        return seen;
    if (word->last.epoch == 0 && !word->surplus)
        return set_surplus_aside(races, stream, word, load, seen);
    if (!waited_last(word, stream) || word->last.varies || word->last.value != load->access.bound ||
        ttg_surplus_repeat(word->surplus, stream))
        return seen;
    for (uint32_t count = seen; count > 0; count--) {
        const struct update *update = &word->updates[count - 1];
        if (update->serial == word->last.serial)
            return update->after > load->access.bound ? count : seen;
        if (count == 1 || !raises_count(update))
            break;
    }
    return seen;
}

static void see_load_of_semaphore(struct ttg_races *races, struct ttg_stream_state *stream,
                                  const struct ttg_event *event)
{
    struct ttg_word *word = word_of(races, event->core, event->access.address);
    const uint32_t landed = updates_seen_by_a_load(word);
    const uint32_t seen = landed > 0 ? updates_polled_for(races, stream, word, event, landed) : 0;
    observe_updates(races, stream, word, seen);
    const struct update *ending = seen > 0 ? &word->updates[seen - 1] : NULL;
    if (!ending || word->has_waits)
        return;
    const bool reached = event->access.comparisons != TTG_NO_BOUND && ending->after >= event->access.bound;
    stream->poll = (struct ttg_ended_wait){word, event->site, reached ? event->access.bound : ending->after,
                                           ending->serial, ending->sent};
}

void ttg_word_end_poll(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *next)
{
    const struct ttg_ended_wait poll = stream->poll;
    if (next->kind == TTG_EVENT_WORD_LAND ||
        (next->kind == TTG_EVENT_LOAD && next->access.address == poll.word->address))
        return;
    stream->poll.word = NULL;
    check_repetition(races, stream, poll, TTG_POLLS);
}

static void see_load(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    uint32_t core = event->core, address = event->access.address;
    bool semaphore = is_semaphore(races, core, address);
    if (semaphore)
        see_load_of_semaphore(races, stream, event);
    const struct ttg_access *flag =
        ttg_is_in_fifo(races, core, address) && !event->access.polled ? NULL : plain_flag(races, core, address);
    if (flag && semaphore && is_last_update(find_word(races, core, address), flag))
        flag = NULL;
    if (flag && flag->channel)
        observe(races, stream, flag);
    if (!semaphore) {
        struct ttg_access *access = ttg_access_new(races, stream, TTG_ACCESS_LOAD, event->site);
        access->word = true;
        access->polled = event->access.polled;
        ttg_touch(races, access, &stream->clock, word_range(core, address));
        ttg_access_drop(access);
    }
    if (flag && !flag->channel)
        observe(races, stream, flag);
}

static void see_store_begin(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    struct ttg_access *access = ttg_access_new(races, stream, TTG_ACCESS_STORE, event->site);
    access->word = true;
    ttg_access_keep_clock(access, stream);
    ttg_access_drop(stream->announced);
    stream->announced = access;
    stream->announced_address = event->access.address;
    if (is_semaphore(races, event->core, event->access.address))
        add_update(races, word_of(races, event->core, event->access.address), access, event->access.before);
}

static void see_store(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    struct ttg_access *access = stream->announced;
    if (!access)
        return;
    struct ttg_word *word = find_word(races, event->core, stream->announced_address);
    for (uint32_t i = 0; word && i < word->count; i++) {
        if (word->updates[i].access == access) {
            word->updates[i].after = event->access.after;
            word->updates[i].value_known = true;
            check_update(races, word, &word->updates[i]);
        }
    }
    if (word)
        touch_word(races, access,
                   (struct ttg_word_change){event->core, word->address, event->access.before, event->access.after});
    else
        ttg_touch(races, access, &access->clock, word_range(event->core, stream->announced_address));
    stream->announced = NULL;
    ttg_access_drop(access);
}

bool ttg_word_see_row(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    uint32_t words = event->access.bytes / sizeof(uint32_t);
    if (event->kind != TTG_EVENT_LOAD || words == 0 || words > TTG_MAX_CORES ||
        event->access.bytes % sizeof(uint32_t) != 0)
        return false;
    for (uint32_t i = 0; i < words; i++)
        if (!find_word(races, event->core, event->access.address + 4 * i))
            return false;
    for (uint32_t i = 0; i < words; i++) {
        struct ttg_word *word = find_word(races, event->core, event->access.address + 4 * i);
        observe_updates(races, stream, word, word->count);
    }
    return true;
}

void ttg_word_see_raw(struct ttg_races *races, struct ttg_stream_state *stream, const struct ttg_event *event)
{
    if (event->kind == TTG_EVENT_LOAD)
        see_load(races, stream, event);
    else
        (event->kind == TTG_EVENT_STORE_BEGIN ? see_store_begin : see_store)(races, stream, event);
}

void ttg_note_signal(struct ttg_stream_state *stream, uint32_t site)
{
    uint32_t slot = stream->signal_count++ % TTG_KEPT_SIGNALS;
    stream->signals[slot].epoch = ttg_epoch(stream);
    stream->signals[slot].site = site;
}

struct ttg_site ttg_signal_after(const struct ttg_races *races, const struct ttg_access *access)
{
    const struct ttg_stream_state *stream = ttg_stream_of(races, access);
    for (uint32_t i = 0; i < TTG_KEPT_SIGNALS; i++) {
        uint32_t slot = (stream->signal_count + i) % TTG_KEPT_SIGNALS;
        if (stream->signals[slot].epoch > access->epoch)
            return ttg_site_in_stream(stream->id, stream->signals[slot].site);
    }
    return (struct ttg_site){0};
}

struct ttg_site ttg_signal_by(const struct ttg_stream_state *stream, uint32_t epoch)
{
    for (uint32_t i = 1; i <= TTG_KEPT_SIGNALS; i++) {
        uint32_t slot = (stream->signal_count - i) % TTG_KEPT_SIGNALS;
        if (stream->signals[slot].epoch <= epoch)
            return ttg_site_in_stream(stream->id, stream->signals[slot].site);
    }
    return (struct ttg_site){0};
}

void ttg_words_free(struct ttg_core_state *core)
{
    for (uint32_t bucket = 0; bucket < TTG_WORD_BUCKETS; bucket++) {
        for (struct ttg_word *word = core->words[bucket], *next; word; word = next) {
            next = word->next;
            for (uint32_t i = 0; i < word->count; i++)
                ttg_access_drop(word->updates[i].access);
            ttg_clock_drop(&word->past);
            free(word->updates);
            free(word);
        }
    }
}
