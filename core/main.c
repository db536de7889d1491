/* ttgrid-core ARCH GRID_X GRID_Y CORE. The daemon starts one for each core. */
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/worker.h"
#include "proto/wire/descriptors.h"

static uint32_t number(const char *text) { return (uint32_t)strtoul(text, NULL, 10); }

static void *map_control(uint64_t offset, uint64_t bytes)
{
    return mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, TTG_WORKER_CONTROL_FD, (off_t)offset);
}

static int start(void)
{
    /* A stopped worker cannot see its socket close. The thread that starts workers lasts as long as the daemon. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int err = ttg_l1_claim();
    if (err != 0)
        return err;
    ttg_worker.hub = map_control(0, ttg_hub_bytes());
    ttg_worker.block = map_control(ttg_block_offset(ttg_worker.core), ttg_block_bytes());
    if (ttg_worker.hub == MAP_FAILED || ttg_worker.block == MAP_FAILED)
        return errno;
    close(TTG_WORKER_CONTROL_FD);

    /* A thread that wakes another then goes on until it blocks, which saves switches. */
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    /* Ctrl-C reaches the whole process group, and it is the daemon that ends the workers. */
    signal(SIGINT, SIG_IGN);
    ttg_crash_install();
    err = ttg_capture_stdio();
    for (enum ttg_processor processor = 0; processor < TTG_PROCESSORS && err == 0; processor++)
        err = ttg_thread_start(processor);
    return err;
}

int main(int argc, char **argv)
{
    const struct ttg_arch *arch = argc == 5 ? ttg_arch_find(argv[1]) : NULL;
    if (!arch || !ttg_chip_init(&ttg_worker.chip, arch, (struct ttg_xy){number(argv[2]), number(argv[3])})) {
        fputs("ttgrid-core is started by ttgrid, and not by hand\n", stderr);
        return 2;
    }
    ttg_worker.core = number(argv[4]);
    int err = start();
    if (ttg_send_all(TTG_WORKER_SOCKET_FD, &err, sizeof err, NULL, 0) < 0 || err != 0)
        _exit(3);

    struct pollfd lifeline = {.fd = TTG_WORKER_SOCKET_FD, .events = POLLRDHUP};
    while (poll(&lifeline, 1, -1) < 0 && errno == EINTR)
        continue;
    _exit(0); /* exit() would run destructors under kernels that are still going */
}
