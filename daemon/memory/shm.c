#include "daemon/memory/shm.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "proto/maxima.h"
#include "proto/shared/futex.h"

/* The segments, for the signal handler: two for each client and the spare, and the control segment. Only the loop's
 * thread adds or removes one. */
static struct ttg_shm_watch {
    _Atomic uintptr_t base; /* 0 if the entry is free */
    size_t size;
    _Atomic bool ran_short;
} watches[2 * (TTG_MAX_CLIENTS + 1) + 1];

enum { WATCHES = sizeof watches / sizeof watches[0] };

static size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static void on_bus_error(int number, siginfo_t *info, void *context)
{
    (void)context;
    const uintptr_t address = (uintptr_t)info->si_addr;
    for (struct ttg_shm_watch *watch = watches; watch < watches + WATCHES && info->si_code == BUS_ADRERR; watch++) {
        const uintptr_t base = atomic_load(&watch->base);
        if (base == 0 || address - base >= watch->size)
            continue;
        atomic_store(&watch->ran_short, true);
        if (mmap((void *)(address - address % page_bytes()), page_bytes(), PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
            return;
    }
    signal(number, SIG_DFL);
    raise(number);
}

static struct ttg_shm_watch *free_watch(void)
{
    for (struct ttg_shm_watch *watch = watches; watch < watches + WATCHES; watch++)
        if (atomic_load(&watch->base) == 0)
            return watch;
    return NULL;
}

static void *map(void *place, int fd, size_t size)
{
    void *base = mmap(place, size, PROT_READ | PROT_WRITE, MAP_SHARED | (place ? MAP_FIXED : 0), fd, 0);
    if (base != MAP_FAILED) {
        madvise(base, size, MADV_DONTFORK);
        madvise(base, size, MADV_DONTDUMP);
    }
    return base;
}

/* Containers give /dev/shm 64 MiB, less than one grid's L1. */
static bool posix_shm_is_roomy(void)
{
    struct statvfs space;
    uint64_t host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * page_bytes();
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
    struct ttg_shm_watch *watch = free_watch();
    if (!watch)
        return -EMFILE;
    int fd = open_unnamed();
    if (fd < 0)
        return -errno;
    void *base = ftruncate(fd, (off_t)size) < 0 ? MAP_FAILED : map(NULL, fd, size);
    if (base == MAP_FAILED) {
        int err = -errno;
        close(fd);
        return err;
    }
    watch->size = size;
    atomic_store(&watch->ran_short, false);
    atomic_store(&watch->base, (uintptr_t)base);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO}, NULL);
    *shm = (struct ttg_shm){fd, base, size, watch};
    return 0;
}

void ttg_shm_destroy(struct ttg_shm *shm)
{
    if (!shm->base)
        return;
    atomic_store(&shm->watch->base, 0);
    munmap(shm->base, shm->size);
    close(shm->fd);
    shm->base = NULL;
}

int ttg_shm_reserve(const struct ttg_shm *shm, size_t offset, size_t size)
{
    size_t lead = offset % page_bytes();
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

bool ttg_shm_ran_short(const struct ttg_shm *shm) { return atomic_load(&shm->watch->ran_short); }

int ttg_shm_mend(const struct ttg_shm *shm)
{
    if (!ttg_shm_ran_short(shm))
        return 0;
    if (map(shm->base, shm->fd, shm->size) == MAP_FAILED)
        return -errno;
    atomic_store(&shm->watch->ran_short, false);
    return 0;
}
