#include "daemon/memory/shm.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "proto/shared/futex.h"

/* Containers give /dev/shm 64 MiB, less than one grid's L1. */
static bool posix_shm_is_roomy(void)
{
    struct statvfs space;
    uint64_t host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return statvfs("/dev/shm", &space) == 0 && (uint64_t)space.f_bavail * space.f_frsize >= host_bytes / 4;
}

static int open_unnamed(void)
{
    char name[64];
    snprintf(name, sizeof name, "/ttgrid-%d-%llu", getpid(), (unsigned long long)ttg_now_ns());
    int fd = posix_shm_is_roomy() ? shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600) : -1;
    if (fd < 0)
        return memfd_create("ttgrid", MFD_CLOEXEC);
    shm_unlink(name);
    return fd;
}

int ttg_shm_create(struct ttg_shm *shm, size_t size)
{
    int fd = open_unnamed();
    if (fd < 0)
        return -errno;
    void *base =
        ftruncate(fd, (off_t)size) < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (base == MAP_FAILED) {
        int err = -errno;
        close(fd);
        return err;
    }
    madvise(base, size, MADV_DONTFORK);
    madvise(base, size, MADV_DONTDUMP);
    *shm = (struct ttg_shm){fd, base, size};
    return 0;
}

void ttg_shm_destroy(struct ttg_shm *shm)
{
    if (!shm->base)
        return;
    munmap(shm->base, shm->size);
    close(shm->fd);
    shm->base = NULL;
}

int ttg_shm_reserve(const struct ttg_shm *shm, size_t offset, size_t size)
{
    size_t lead = offset % (size_t)sysconf(_SC_PAGESIZE);
    /* Populating also maps the pages, which spares the router a fault for each. Linux has it from 5.14 on. */
    if (size == 0 || madvise(shm->base + offset - lead, size + lead, MADV_POPULATE_WRITE) == 0)
        return 0;
    int err;
    while ((err = posix_fallocate(shm->fd, (off_t)offset, (off_t)size)) == EINTR)
        continue;
    return -err;
}

void ttg_shm_discard(const struct ttg_shm *shm, size_t offset, size_t size)
{
    fallocate(shm->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)size);
}
