#include "client/metal/observer/live.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/queue.h>

#include "chip/array.h"

/* In each bank. Less than this is kept for the next tensors, which then need not fault their pages in. */
enum { DRAM_WORTH_RETURNING = 4 << 20 };

struct entry {
    struct ttg_seen_buffer seen;
    struct ttg_buffer_owner owner;
    bool shares_addresses;
    bool has_tensor;
    bool moved;       /* it is the output of the move in progress, and may overlap what that reads */
    bool told;        /* the daemon has it */
    uint64_t told_in; /* the update that first told it, from 1 */
    bool is_changed;
    LIST_ENTRY(entry) changes;
};

/* Sorted by address. */
struct entries {
    struct entry **items;
    size_t count;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    struct entries l1, dram;
    bool any_shares_addresses, lost_track;
    uint32_t lowest_dram; /* of any buffer so far, or 0; the firmware's lies below */
    bool has_raw_dram;    /* the host has written above that where no buffer lay */
    LIST_HEAD(, entry) changed;
    struct ttg_seen_place *gone;
    size_t gone_count;
    uint64_t updates;
    bool moving;
    struct {
        uint32_t address, bytes;
    } moved_from; /* in L1 */
    struct {
        uint64_t first, end, bytes;
    } freed; /* DRAM that has not been returned: the bounds and the sum of it */
} live;

static struct entries *entries_in(bool dram) { return dram ? &live.dram : &live.l1; }

static uint64_t end_of(const struct entry *entry)
{
    return (uint64_t)entry->seen.place.address + entry->seen.bank_bytes;
}

/* How many begin at or below that address. */
static size_t count_up_to(const struct entries *entries, uint64_t address)
{
    size_t below = 0;
    for (size_t step = ttg_array_capacity(entries->count); step > 0; step /= 2)
        if (below + step <= entries->count && entries->items[below + step - 1]->seen.place.address <= address)
            below += step;
    return below;
}

static bool takes_room_in(const struct entry *entry, struct ttg_xy bank)
{
    bool found = !entry->shares_addresses;
    for (uint32_t i = 0; i < entry->seen.bank_count && !found; i++)
        found = entry->seen.banks[i].x == bank.x && entry->seen.banks[i].y == bank.y;
    return found;
}

static struct entry *entry_at(struct ttg_seen_place place)
{
    const struct entries *entries = entries_in(place.dram);
    for (size_t i = count_up_to(entries, place.address); i-- > 0;) {
        if (place.address < end_of(entries->items[i]) && takes_room_in(entries->items[i], place.bank))
            return entries->items[i];
        if (place.dram || !live.any_shares_addresses)
            break;
    }
    return NULL;
}

static void set_changed(struct entry *entry, bool changed)
{
    if (changed && !entry->is_changed)
        LIST_INSERT_HEAD(&live.changed, entry, changes);
    else if (!changed && entry->is_changed)
        LIST_REMOVE(entry, changes);
    entry->is_changed = changed;
}

static void withdraw(struct entry *entry)
{
    if (entry->told && !TTG_GROW(live.gone, live.gone_count, 1))
        abort(); /* the daemon would refuse whatever comes to lie there */
    if (entry->told)
        live.gone[live.gone_count++] = entry->seen.place;
    entry->told = false;
}

static void remove_at(struct entries *entries, size_t index)
{
    struct entry *entry = entries->items[index];
    const struct ttg_seen_buffer *seen = &entry->seen;
    entries->count--;
    memmove(&entries->items[index], &entries->items[index + 1], (entries->count - index) * sizeof(struct entry *));
    if (seen->place.dram) {
        live.freed.first = live.freed.bytes ? MIN(live.freed.first, seen->place.address) : seen->place.address;
        live.freed.end = MAX(live.freed.end, end_of(entry));
        live.freed.bytes += seen->bank_bytes;
    } else if (live.moving) {
        live.moved_from.address = seen->place.address;
        live.moved_from.bytes = seen->bank_bytes;
    }
    withdraw(entry);
    set_changed(entry, false);
    free(seen->banks);
    free(seen->page_in_slot);
    free(entry);
}

static bool collide(const struct entry *a, const struct entry *b)
{
    bool share_a_bank = !a->shares_addresses;
    for (uint32_t i = 0; i < a->seen.bank_count; i++)
        share_a_bank |= takes_room_in(b, a->seen.banks[i]);
    return share_a_bank && a->seen.place.address < end_of(b) && b->seen.place.address < end_of(a);
}

/* A buffer in the way of a new one is dead, although its end was not seen. */
static void evict_for(struct entries *entries, const struct entry *entry)
{
    for (size_t i = count_up_to(entries, end_of(entry) - 1); i-- > 0;) {
        if (collide(entry, entries->items[i]))
            remove_at(entries, i);
        else if (entry->seen.place.dram || !live.any_shares_addresses)
            break;
    }
}

void ttg_live_add(const struct ttg_seen_buffer *seen, struct ttg_buffer_owner owner, bool shares_addresses)
{
    pthread_mutex_lock(&lock);
    struct entries *entries = entries_in(seen->place.dram);
    struct entry *entry = malloc(sizeof *entry);
    if (entry && TTG_GROW(entries->items, entries->count, 1)) {
        *entry = (struct entry){*seen, owner, shares_addresses, .moved = live.moving};
        entry->seen.written = live.moving;
        live.any_shares_addresses |= shares_addresses;
        if (seen->place.dram && (live.lowest_dram == 0 || seen->place.address < live.lowest_dram))
            live.lowest_dram = seen->place.address;
        evict_for(entries, entry);
        const size_t index = count_up_to(entries, seen->place.address);
        memmove(&entries->items[index + 1], &entries->items[index], (entries->count - index) * sizeof(struct entry *));
        entries->items[index] = entry;
        entries->count++;
        set_changed(entry, true);
    } else {
        live.lost_track = true;
        free(seen->banks);
        free(seen->page_in_slot);
        free(entry);
    }
    pthread_mutex_unlock(&lock);
}

void ttg_live_remove(const void *buffer, bool dram, uint32_t address)
{
    pthread_mutex_lock(&lock);
    struct entries *entries = entries_in(dram);
    /* A buffer may have another address on each core. */
    const bool anywhere = !dram && live.any_shares_addresses;
    for (size_t i = anywhere ? entries->count : count_up_to(entries, address); i-- > 0;) {
        if (entries->items[i]->owner.buffer == buffer)
            remove_at(entries, i);
        if (!anywhere)
            break;
    }
    pthread_mutex_unlock(&lock);
}

void ttg_live_remove_allocator(const void *allocator)
{
    pthread_mutex_lock(&lock);
    for (int dram = 0; dram < 2; dram++)
        for (size_t i = entries_in(dram)->count; i-- > 0;)
            if (entries_in(dram)->items[i]->owner.allocator == allocator)
                remove_at(entries_in(dram), i);
    pthread_mutex_unlock(&lock);
}

void ttg_live_lose_track(void)
{
    pthread_mutex_lock(&lock);
    live.lost_track = true;
    pthread_mutex_unlock(&lock);
}

static uint32_t extent(const struct ttg_seen_tensor *tensor, uint32_t from_last)
{
    return from_last < tensor->rank ? tensor->shape[tensor->rank - 1 - from_last] : 1;
}

static bool have_same_padding(const struct ttg_seen_tensor *a, const struct ttg_seen_tensor *b)
{
    const bool no_padded_rows = extent(a, 1) == a->padded_height && extent(b, 1) == b->padded_height;
    const bool same_rows = extent(a, 1) == extent(b, 1) && a->padded_height == b->padded_height;
    return b->described && a->dtype == b->dtype && a->tiled == b->tiled && a->tile_height == b->tile_height &&
           a->tile_is_transposed == b->tile_is_transposed && extent(a, 0) == extent(b, 0) &&
           a->padded_width == b->padded_width && (no_padded_rows || same_rows);
}

/* The tensor and its view may both be used from here on, so only what they agree on is kept. */
static void add_view(struct entry *entry, const struct ttg_seen_buffer *view)
{
    struct ttg_seen_buffer *seen = &entry->seen;
    const bool same_pages = view->page_bytes == seen->page_bytes && view->pages == seen->pages;
    if (seen->opaque || (same_pages && (!seen->tensor.described || seen->tensor.padding_varies ||
                                        have_same_padding(&seen->tensor, &view->tensor))))
        return;
    seen->opaque = !same_pages;
    seen->tensor.padding_varies = true;
    seen->written |= entry->told;
    withdraw(entry);
    set_changed(entry, true);
}

void ttg_live_add_tensor(const struct ttg_seen_buffer *seen)
{
    pthread_mutex_lock(&lock);
    const struct entries *entries = entries_in(seen->place.dram);
    for (size_t i = count_up_to(entries, seen->place.address); i-- > 0;) {
        struct entry *entry = entries->items[i];
        if (seen->place.address >= end_of(entry))
            break;
        if (entry->has_tensor || entry->told || entry->seen.place.address != seen->place.address) {
            add_view(entry, seen);
        } else {
            entry->has_tensor = true;
            entry->seen.tensor = seen->tensor;
            memcpy(entry->seen.line, seen->line, sizeof seen->line);
        }
    }
    pthread_mutex_unlock(&lock);
}

void ttg_live_name_outputs(const char *maker, const char *line)
{
    pthread_mutex_lock(&lock);
    for (struct entry *entry = LIST_FIRST(&live.changed); entry; entry = LIST_NEXT(entry, changes))
        if (!entry->told_in && !entry->seen.written && strcmp(entry->seen.line, line) == 0)
            snprintf(entry->seen.maker, sizeof entry->seen.maker, "%s", maker);
    pthread_mutex_unlock(&lock);
}

static void end_move(void)
{
    live.moving = false;
    live.moved_from.bytes = 0;
    for (struct entry *entry = LIST_FIRST(&live.changed); entry; entry = LIST_NEXT(entry, changes))
        entry->moved = false;
}

void ttg_live_set_moving(bool moving)
{
    pthread_mutex_lock(&lock);
    end_move();
    live.moving = moving;
    pthread_mutex_unlock(&lock);
}

bool ttg_live_is_complete(void)
{
    pthread_mutex_lock(&lock);
    const bool complete = !live.lost_track;
    pthread_mutex_unlock(&lock);
    return complete;
}

void ttg_live_host_wrote(struct ttg_seen_place place)
{
    pthread_mutex_lock(&lock);
    struct entry *entry = entry_at(place);
    if (entry) {
        entry->seen.written = true;
        set_changed(entry, true);
    }
    live.has_raw_dram |= !entry && place.dram && live.lowest_dram != 0 && place.address >= live.lowest_dram;
    pthread_mutex_unlock(&lock);
}

bool ttg_live_in_l1_buffer(struct ttg_seen_place place)
{
    pthread_mutex_lock(&lock);
    const bool found = entry_at(place) || place.address - live.moved_from.address < live.moved_from.bytes;
    pthread_mutex_unlock(&lock);
    return found;
}

bool ttg_live_take_changes(const struct ttg_change_visitor *visitor, void *context)
{
    pthread_mutex_lock(&lock);
    live.updates++;
    for (size_t i = 0; i < live.gone_count; i++)
        visitor->gone(context, live.gone[i]);
    live.gone_count = 0;
    for (struct entry *entry = LIST_FIRST(&live.changed), *next; entry; entry = next) {
        next = LIST_NEXT(entry, changes);
        if (entry->moved)
            continue;
        if (entry->told)
            visitor->written(context, entry->seen.place);
        else
            visitor->added(context, &entry->seen);
        entry->told = true;
        entry->told_in = entry->told_in ? entry->told_in : live.updates;
        set_changed(entry, false);
    }
    const bool complete = !live.lost_track && !live.has_raw_dram && !live.moving;
    pthread_mutex_unlock(&lock);
    return complete;
}

void ttg_live_retell(void)
{
    pthread_mutex_lock(&lock);
    live.gone_count = 0;
    for (int dram = 0; dram < 2; dram++) {
        for (size_t i = 0; i < entries_in(dram)->count; i++) {
            struct entry *entry = entries_in(dram)->items[i];
            entry->seen.written |= entry->told;
            entry->told = false;
            set_changed(entry, true);
        }
    }
    pthread_mutex_unlock(&lock);
}

void ttg_live_each(void (*visit)(void *context, const struct ttg_seen_buffer *buffer), void *context)
{
    pthread_mutex_lock(&lock);
    for (int dram = 0; dram < 2; dram++) {
        for (size_t i = 0; i < entries_in(dram)->count; i++) {
            const struct entry *entry = entries_in(dram)->items[i];
            struct ttg_seen_buffer seen = entry->seen;
            seen.written |= entry->told_in < live.updates;
            if (entry->told)
                visit(context, &seen);
        }
    }
    pthread_mutex_unlock(&lock);
}

/* Not before the launch, since an operation may free its input first. */
void ttg_live_launched(void (*vacant)(void *context, uint64_t first, uint64_t end), void *context)
{
    pthread_mutex_lock(&lock);
    end_move();
    if (live.freed.bytes >= DRAM_WORTH_RETURNING && !live.lost_track && !live.has_raw_dram) {
        uint64_t first = live.freed.first;
        for (size_t i = MAX(count_up_to(&live.dram, first), 1) - 1; first < live.freed.end; i++) {
            const struct entry *above = i < live.dram.count ? live.dram.items[i] : NULL;
            const uint64_t end = above ? MIN(above->seen.place.address, live.freed.end) : live.freed.end;
            if (first < end)
                vacant(context, first, end);
            first = above ? MAX(first, end_of(above)) : end;
        }
        live.freed.end = live.freed.bytes = 0;
    }
    pthread_mutex_unlock(&lock);
}
