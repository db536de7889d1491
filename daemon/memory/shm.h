/* Sparse shared-memory segments that have no name, so that nothing outlives the processes that hold them. Calls that
 * can fail return 0 or -errno. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ttg_shm {
    int fd;
    uint8_t *base; /* NULL if there is no segment */
    size_t size;
    struct ttg_shm_watch *watch;
};

int ttg_shm_create(struct ttg_shm *shm, size_t size);
void ttg_shm_destroy(struct ttg_shm *shm);

/* Gives a range its pages now, so that a shortage is an error here and not SIGBUS later. */
int ttg_shm_reserve(const struct ttg_shm *shm, size_t offset, size_t size);

/* Zeroes a range, and returns its whole pages to the host. */
void ttg_shm_discard(const struct ttg_shm *shm, size_t offset, size_t size);

/* Whether the daemon has touched a page that was not reserved, and for which the host had no room. It was given a
 * private page of zeros there, so what it has read or written since is not to be trusted. */
bool ttg_shm_ran_short(const struct ttg_shm *shm);

/* Drops any such pages. No other thread may be using the segment. */
int ttg_shm_mend(const struct ttg_shm *shm);
