/* Sparse shared-memory segments that have no name, so that nothing outlives the processes that hold them. Calls that
 * can fail return 0 or -errno. */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct ttg_shm {
    int fd;
    uint8_t *base; /* NULL if there is no segment */
    size_t size;
};

int ttg_shm_create(struct ttg_shm *shm, size_t size);
void ttg_shm_destroy(struct ttg_shm *shm);

/* Gives a range its pages now, so that a shortage is an error here and not SIGBUS later. */
int ttg_shm_reserve(const struct ttg_shm *shm, size_t offset, size_t size);

/* Zeroes a range, and returns its whole pages to the host. */
void ttg_shm_discard(const struct ttg_shm *shm, size_t offset, size_t size);
