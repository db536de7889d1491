#include "compiler/turns.h"

#include "plan/host.h"

void ttg_turns_init(struct ttg_turns *turns)
{
    *turns = (struct ttg_turns){.processors = ttg_host_processors()};
    pthread_mutex_init(&turns->lock, NULL);
    pthread_cond_init(&turns->ended, NULL);
}

void ttg_turn_begin(struct ttg_turns *turns, bool urgent)
{
    pthread_mutex_lock(&turns->lock);
    while (!urgent && turns->running >= turns->processors)
        pthread_cond_wait(&turns->ended, &turns->lock);
    turns->running++;
    pthread_mutex_unlock(&turns->lock);
}

void ttg_turn_end(struct ttg_turns *turns)
{
    pthread_mutex_lock(&turns->lock);
    turns->running--;
    pthread_cond_signal(&turns->ended);
    pthread_mutex_unlock(&turns->lock);
}
