#include "daemon/run/grid.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <unistd.h>

#include "proto/shared/park.h"
#include "proto/wire/descriptors.h"

enum { READY_SECONDS = 30 };

static void free_handle(uv_handle_t *handle) { free(handle); }

static void on_worker_exit(uv_process_t *process, int64_t status, int signal_number)
{
    struct ttg_worker_process *worker = process->data;
    uv_close((uv_handle_t *)process, free_handle);
    if (worker->process != process)
        return;
    struct ttg_grid *grid = worker->grid;
    worker->process = NULL;
    worker->exit_status = (int)status;
    worker->exit_signal = signal_number;
    atomic_store(&worker->alive, false);
    if (grid->busy)
        ttg_doorbell_alert(&((struct ttg_hub *)grid->control.base)->doorbells[0]);
    else if (!grid->closing)
        ttg_grid_mend(grid, &(struct ttg_failure){0}); /* if this fails, the next job tries again and says why */
}

static void close_socket(struct ttg_worker_process *worker)
{
    if (worker->socket > 0)
        close(worker->socket);
    worker->socket = 0;
}

/* Workers that have their code at the same addresses share what the processor has learned about its branches. Kernels
 * are the user's own native code, so a random layout guards nothing. Where the host refuses, they are a little slower.
 */
static int spawn_at_fixed_addresses(uv_loop_t *loop, uv_process_t *process, const uv_process_options_t *options)
{
    const int usual = personality(0xFFFFFFFF);
    const bool changed = usual >= 0 && personality((unsigned long)usual | ADDR_NO_RANDOMIZE) >= 0;
    const int err = uv_spawn(loop, process, options);
    if (changed)
        personality((unsigned long)usual);
    return err;
}

static int spawn(struct ttg_grid *grid, uint32_t core)
{
    struct ttg_worker_process *worker = &grid->workers[core];
    if (worker->grid) {
        grid->replaced++;
        memset(grid->control.base + ttg_block_offset(core), 0, sizeof(struct ttg_core_block));
    }
    close_socket(worker);
    *worker = (struct ttg_worker_process){.grid = grid};

    char path[PATH_MAX], numbers[3][12];
    snprintf(path, sizeof path, "%s/core/ttgrid-core", grid->resources);
    snprintf(numbers[0], sizeof numbers[0], "%u", grid->chip.grid.x);
    snprintf(numbers[1], sizeof numbers[1], "%u", grid->chip.grid.y);
    snprintf(numbers[2], sizeof numbers[2], "%u", core);
    char *arguments[] = {"ttgrid-core", (char *)grid->chip.arch->name, numbers[0], numbers[1], numbers[2], NULL};

    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) < 0)
        return -errno;
    uv_stdio_container_t descriptors[] = {
        [STDIN_FILENO] = {.flags = UV_IGNORE},
        [STDOUT_FILENO] = {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO},
        [STDERR_FILENO] = {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO},
        [TTG_WORKER_SOCKET_FD] = {.flags = UV_INHERIT_FD, .data.fd = sockets[1]},
        [TTG_WORKER_CONTROL_FD] = {.flags = UV_INHERIT_FD, .data.fd = grid->control.fd},
    };
    uv_process_options_t options = {.exit_cb = on_worker_exit,
                                    .file = path,
                                    .args = arguments,
                                    .stdio = descriptors,
                                    .stdio_count = sizeof descriptors / sizeof descriptors[0]};
    uv_process_t *process = malloc(sizeof *process);
    int err = process ? spawn_at_fixed_addresses(grid->loop, process, &options) : -ENOMEM;
    close(sockets[1]);
    worker->socket = sockets[0];
    if (err < 0) {
        if (process)
            uv_close((uv_handle_t *)process, free_handle);
        return err;
    }
    process->data = worker;
    worker->process = process;
    worker->pid = process->pid;
    return 0;
}

static int await_ready(struct ttg_worker_process *worker)
{
    struct timeval limit = {.tv_sec = READY_SECONDS};
    setsockopt(worker->socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    int their_errno = 0;
    int err = ttg_receive_all(worker->socket, &their_errno, sizeof their_errno, NULL, 0);
    if (err < 0 || their_errno != 0) {
        uv_process_kill(worker->process, SIGKILL);
        worker->process = NULL; /* so that its end does not start another */
        return err < 0 ? err : -their_errno;
    }
    atomic_store(&worker->alive, true);
    return 0;
}

/* Whether that child, or with P_ALL any, has ended or been stopped. */
static bool has_news(idtype_t which, int pid)
{
    siginfo_t news = {0};
    return waitid(which, (id_t)pid, &news, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) == 0 && news.si_pid != 0;
}

/* An idle worker that has been stopped, or has died without the loop hearing of it yet, would fail the next job. */
static void dismiss_if_unfit(struct ttg_worker_process *worker)
{
    if (!worker->process || !has_news(P_PID, worker->pid))
        return;
    uv_process_kill(worker->process, SIGKILL);
    worker->process = NULL;
    atomic_store(&worker->alive, false);
}

bool ttg_grid_mend(struct ttg_grid *grid, struct ttg_failure *failure)
{
    int err = 0;
    const bool any_news = has_news(P_ALL, 0);
    for (uint32_t core = 0; core < grid->chip.cores && any_news; core++)
        dismiss_if_unfit(&grid->workers[core]);
    for (uint32_t core = 0; core < grid->chip.cores && err == 0; core++)
        if (!grid->workers[core].process)
            err = spawn(grid, core);
    for (uint32_t core = 0; core < grid->chip.cores; core++) {
        struct ttg_worker_process *worker = &grid->workers[core];
        int ready_err = worker->process && !atomic_load(&worker->alive) ? await_ready(worker) : 0;
        err = err < 0 ? err : ready_err;
    }
    if (err == -ENOENT)
        return ttg_refuse(failure, TTG_HOST_SHORTAGE, "%s/core/ttgrid-core is missing", grid->resources);
    return err == 0 || ttg_refuse(failure, TTG_HOST_SHORTAGE,
                                  "cannot start %u workers of 4 threads each: %s; raise the limits on processes, open "
                                  "files and memory, or use a smaller --grid",
                                  grid->chip.cores, strerror(-err));
}

bool ttg_grid_open(struct ttg_grid *grid, struct ttg_failure *failure)
{
    int err = ttg_shm_create(&grid->control, ttg_block_offset(grid->chip.cores));
    /* Whatever else runs short, a job can then be stopped. */
    if (err == 0)
        err = ttg_shm_reserve(&grid->control, 0, grid->control.size);
    if (err < 0)
        return ttg_refuse(failure, TTG_HOST_SHORTAGE, "cannot create shared memory: %s", strerror(-err));
    return ttg_grid_mend(grid, failure);
}

uint32_t ttg_grid_workers_alive(const struct ttg_grid *grid)
{
    uint32_t count = 0;
    for (uint32_t core = 0; core < grid->chip.cores; core++)
        count += atomic_load(&grid->workers[core].alive);
    return count;
}

void ttg_grid_close(struct ttg_grid *grid)
{
    grid->closing = true;
    for (uint32_t core = 0; core < grid->chip.cores; core++)
        if (grid->workers[core].process)
            uv_process_kill(grid->workers[core].process, SIGKILL);
}

void ttg_grid_free(struct ttg_grid *grid)
{
    for (uint32_t core = 0; core < grid->chip.cores; core++)
        close_socket(&grid->workers[core]);
    ttg_shm_destroy(&grid->control);
}
