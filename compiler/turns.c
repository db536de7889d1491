#include "compiler/turns.h"

#include <sched.h>

void ttg_turns_init(struct ttg_turns *turns)
{
    cpu_set_t allowed;
    *turns = (struct ttg_turns){
        .processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1};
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
