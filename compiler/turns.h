/* A client runs as many compilers as there are processors, so that its longest is not slowed by all the others. */
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

struct ttg_turns {
    pthread_mutex_t lock;
    pthread_cond_t ended;
    size_t running, processors;
};

void ttg_turns_init(struct ttg_turns *turns);

/* One that is `urgent` starts at once, and holds the others back. */
void ttg_turn_begin(struct ttg_turns *turns, bool urgent);
void ttg_turn_end(struct ttg_turns *turns);
