/* What the worker's threads share, above all the core's L1. That is mapped at its real address so that a kernel's
 * addresses are pointers. */
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/worker.h"
#include "proto/shared/segments.h"
#include "proto/wire/descriptors.h"

struct ttg_worker ttg_worker;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t mapped_serial;
static uint8_t *shadow;
static int dram_fd = -1;

static size_t mapped_bytes(void) { return ttg_worker.chip.arch->l1_bytes - TTG_L1_MAPPED_FROM; }

int ttg_l1_claim(void)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    if (mmap((void *)TTG_L1_MAPPED_FROM, mapped_bytes(), PROT_NONE, flags | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
        return errno;
    if (mmap((void *)TTG_L1_LOW_ALIAS, TTG_L1_MAPPED_FROM, PROT_NONE, flags | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
        return errno;
    shadow = mmap(NULL, ttg_worker.chip.arch->l1_bytes, PROT_NONE, flags, -1, 0);
    return shadow == MAP_FAILED ? errno : 0;
}

static int map_next_segment(void)
{
    int fds[2];
    int err = -ttg_receive_all(TTG_WORKER_SOCKET_FD, &mapped_serial, sizeof mapped_serial, fds, 2);
    if (err != 0)
        return err;
    const int fd = fds[0];
    close(dram_fd);
    dram_fd = fds[1];
    const struct ttg_chip *chip = &ttg_worker.chip;
    size_t offset = ttg_l1_offset(chip, ttg_worker.core);
    int access = PROT_READ | PROT_WRITE;
    if (mmap((void *)TTG_L1_MAPPED_FROM, mapped_bytes(), access, MAP_SHARED | MAP_FIXED, fd,
             (off_t)(offset + TTG_L1_MAPPED_FROM)) == MAP_FAILED ||
        mmap((void *)TTG_L1_LOW_ALIAS, TTG_L1_MAPPED_FROM, access, MAP_SHARED | MAP_FIXED, fd, (off_t)offset) ==
            MAP_FAILED ||
        mmap(shadow, chip->arch->l1_bytes, access, MAP_SHARED | MAP_FIXED, fd,
             (off_t)(offset + ttg_l1_plane_bytes(chip))) == MAP_FAILED)
        err = errno;
    close(fd);
    return err;
}

void ttg_l1_attach(struct ttg_thread *thread)
{
    int err = 0;
    pthread_mutex_lock(&lock);
    while (err == 0 && mapped_serial != ttg_worker.block->l1_serial)
        err = map_next_segment();
    pthread_mutex_unlock(&lock);
    if (err != 0) {
        ttg_report(thread, TTG_ERROR, ttg_here(thread, TTG_WORKER_LOST), "The worker cannot map its L1: %s.",
                   strerror(err));
        _exit(3);
    }
    thread->dram_fd = dram_fd;
    thread->shadow = thread->options.marks ? shadow : NULL;
}
