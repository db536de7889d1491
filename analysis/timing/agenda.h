/* Simulated time: a wheel of timers. Those due in the same cycle fire in the order in which they were set. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* The first member of whatever it wakes. It can be set once at a time. */
struct ttg_timer {
    struct ttg_timer *next;
    uint64_t time;
    void (*fire)(void *context, struct ttg_timer *timer);
};

enum { TTG_AGENDA_SLOTS = 4096 };

/* Zeroed memory is an empty agenda at time 0. */
struct ttg_agenda {
    uint64_t now, last_fired;
    uint64_t used[TTG_AGENDA_SLOTS / 64]; /* a bit for each slot */
    uint64_t used_words;                  /* a bit for each word of used */
    struct ttg_agenda_slot {
        struct ttg_timer *first, *last;
    } slots[TTG_AGENDA_SLOTS];
};

static inline uint64_t ttg_later(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* A time that has passed means now. */
static inline void ttg_agenda_set(struct ttg_agenda *agenda, struct ttg_timer *timer, uint64_t time)
{
    timer->time = ttg_later(time, agenda->now);
    timer->next = NULL;
    uint32_t index = timer->time % TTG_AGENDA_SLOTS;
    struct ttg_agenda_slot *slot = &agenda->slots[index];
    *(slot->first ? &slot->last->next : &slot->first) = timer;
    slot->last = timer;
    agenda->used[index / 64] |= 1ULL << index % 64;
    agenda->used_words |= 1ULL << index / 64;
}

/* Moves on to the next cycle that has timers, which there must be. They may belong to a later turn of the wheel. */
static inline void ttg_agenda_skip(struct ttg_agenda *agenda)
{
    uint32_t index = agenda->now % TTG_AGENDA_SLOTS;
    uint64_t ahead = agenda->used[index / 64] >> index % 64;
    if (ahead) {
        agenda->now += (uint32_t)__builtin_ctzll(ahead);
        return;
    }
    uint64_t words_ahead = agenda->used_words & ~1ULL << index / 64;
    uint32_t word = (uint32_t)__builtin_ctzll(words_ahead ? words_ahead : agenda->used_words);
    agenda->now += (word * 64 + (uint32_t)__builtin_ctzll(agenda->used[word]) - index) % TTG_AGENDA_SLOTS;
}

/* For when the wheel has turned once in vain, so that a long pause costs no more than a short one. */
static inline void ttg_agenda_leap(struct ttg_agenda *agenda)
{
    uint64_t earliest = UINT64_MAX;
    for (uint32_t word = 0; word < TTG_AGENDA_SLOTS / 64; word++)
        for (uint64_t bits = agenda->used[word]; bits != 0; bits &= bits - 1)
            for (const struct ttg_timer *timer = agenda->slots[word * 64 + (uint32_t)__builtin_ctzll(bits)].first;
                 timer; timer = timer->next)
                earliest = timer->time < earliest ? timer->time : earliest;
    agenda->now = earliest;
}

/* Fires the timers of the next cycle that has any. Returns how many it looked at, which is 0 once none is set. */
static inline uint32_t ttg_agenda_advance(struct ttg_agenda *agenda, void *context)
{
    if (!agenda->used_words)
        return 0;
    if (agenda->now - agenda->last_fired > TTG_AGENDA_SLOTS)
        ttg_agenda_leap(agenda);
    ttg_agenda_skip(agenda);
    uint32_t index = agenda->now % TTG_AGENDA_SLOTS, seen = 0;
    struct ttg_agenda_slot *slot = &agenda->slots[index], later = {0};
    for (struct ttg_timer *timer; (timer = slot->first); seen++) {
        slot->first = timer->next;
        __builtin_prefetch(timer->next);
        if (timer->time == agenda->now) {
            agenda->last_fired = agenda->now;
            timer->fire(context, timer);
        } else {
            timer->next = NULL;
            *(later.first ? &later.last->next : &later.first) = timer;
            later.last = timer;
        }
    }
    *slot = later;
    if (later.first)
        agenda->now++;
    else if (!(agenda->used[index / 64] &= ~(1ULL << index % 64)))
        agenda->used_words &= ~(1ULL << index / 64);
    return seen;
}
