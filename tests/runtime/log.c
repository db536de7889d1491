/* The event log, with more writers than room. */
#include <pthread.h>

#include "proto/shared/event.h"
#include "tests/support/support.h"

enum { WRITERS = 5, EVENTS_EACH = TTG_LOG_SLOTS };

static struct ttg_log the_log;
static _Atomic uint32_t stop;

static void *write_events(void *writer)
{
    uint32_t at_once = 1U << (uintptr_t)writer;
    struct ttg_event events[1 << WRITERS];
    for (uint32_t i = 0; i < EVENTS_EACH; i++) {
        events[i % at_once] = (struct ttg_event){.core = (uint16_t)(uintptr_t)writer, .site = i, .cb.pages = ~i};
        if ((i + 1) % at_once == 0)
            ttg_log_append(&the_log, events, at_once, &stop);
    }
    return NULL;
}

Test(event_log, drops_nothing_and_keeps_each_writers_order)
{
    pthread_t writers[WRITERS];
    for (uintptr_t i = 0; i < WRITERS; i++)
        cr_assert_eq(pthread_create(&writers[i], NULL, write_events, (void *)i), 0);
    struct test_rng rng = {5};
    uint32_t position = 0, next[WRITERS] = {0};
    bool in_order = true;
    for (double deadline = test_now() + 60; position < WRITERS * EVENTS_EACH && test_now() < deadline;) {
        struct ttg_event events[300];
        uint32_t count = ttg_log_read(&the_log, &position, events, test_between(&rng, 1, 300));
        for (uint32_t i = 0; i < count; i++)
            in_order &= events[i].site == next[events[i].core]++ && events[i].cb.pages == ~events[i].site;
        if (count == 0)
            ttg_log_nap(&the_log);
    }
    cr_assert(in_order);
    cr_assert_eq(position, WRITERS * EVENTS_EACH);
    for (uint32_t i = 0; i < WRITERS; i++)
        pthread_join(writers[i], NULL);
}

Test(event_log, a_writer_gives_up_on_a_full_log_once_it_is_stopped)
{
    write_events(NULL);
    atomic_store(&stop, 1);
    cr_assert_not(ttg_log_append(&the_log, &(struct ttg_event){0}, 1, &stop));
    ttg_log_reset(&the_log);
    uint32_t position = 0;
    cr_assert_eq(ttg_log_read(&the_log, &position, &(struct ttg_event){0}, 1), 0);
}
