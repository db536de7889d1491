/* Opening a device, and what can be asked of one. */
#include "client/lib/device.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/lib/forks.h"
#include "client/lib/known_modules.h"
#include "client/lib/settings.h"
#include "client/lib/tensor.h"
#include "plan/landmarks.h"
#include "proto/shared/segments.h"
#include "proto/wire/wire.h"

/* A daemon answers everything but a run at once. One that is silent for so long has been stopped. */
static const struct timeval answer_patience = {.tv_sec = 60};

static struct ttg_xy wanted_grid(const struct ttgrid_settings *options, struct ttg_xy otherwise)
{
    const struct ttg_value *grid = ttg_setting(options, "device_grid");
    return grid ? (struct ttg_xy){(uint32_t)grid->list[0], (uint32_t)grid->list[1]} : otherwise;
}

static enum ttgrid_status start_private(struct ttgrid_device *device, const struct ttgrid_settings *options)
{
    const struct ttg_arch *arch = ttg_arch_find(ttg_setting_text(options, "arch", ttg_archs[0]->name));
    struct ttg_xy grid = wanted_grid(options, arch->default_grid);
    if (!ttg_chip_init(&device->chip, arch, grid))
        return ttg_invalid("the grid %ux%u does not fit %s, whose largest is %ux%u", grid.x, grid.y, arch->title,
                           arch->max_grid.x, arch->max_grid.y);
    return ttg_private_daemon_start(arch->name, (struct ttgrid_core){grid.x, grid.y}, &device->private_daemon,
                                    &device->socket);
}

static enum ttgrid_status connect_daemon(struct ttgrid_device *device, const struct ttgrid_settings *options)
{
    char default_path[TTG_SOCKET_PATH_BYTES];
    const char *path = ttg_setting_text(options, "socket", getenv("TTGRID_SOCKET"));
    bool named = path && path[0];
    if (!named) {
        ttg_default_socket(default_path);
        path = default_path;
    }
    if (strlen(path) >= TTG_SOCKET_PATH_BYTES)
        return ttg_invalid("a socket's path can be at most %d bytes long: %s", TTG_SOCKET_PATH_BYTES - 1, path);
    int socket = ttg_connect(path);
    if (socket >= 0) {
        device->socket = socket;
        return TTGRID_OK;
    }
    if (!named)
        return start_private(device, options);
    return ttg_fail(TTGRID_UNAVAILABLE, "cannot reach a daemon at %s: %s", path,
                    socket == -EPERM ? "it belongs to another user" : strerror(-socket));
}

static enum ttgrid_status open_descriptors(struct ttgrid_device *device, const struct ttgrid_settings *options)
{
    ttg_forks_pause();
    device->cancel_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    enum ttgrid_status status = device->cancel_fd < 0
                                    ? ttg_fail(TTGRID_UNAVAILABLE, "cannot open a device: %s", strerror(errno))
                                    : connect_daemon(device, options);
    ttg_forks_resume();
    return status;
}

static enum ttgrid_status adopt_chip(struct ttgrid_device *device, const Ttg__Status *daemon,
                                     const struct ttgrid_settings *options)
{
    const struct ttg_arch *arch = ttg_arch_find(daemon->arch);
    struct ttg_xy grid = {daemon->grid_x, daemon->grid_y}, wanted = wanted_grid(options, grid);
    if (!arch || !ttg_chip_init(&device->chip, arch, grid))
        return ttg_fail(TTGRID_UNAVAILABLE, "the daemon (version %s) emulates a chip that this library does not know",
                        daemon->version);
    const char *home = ttg_setting_text(options, "tt_metal_home", getenv("TT_METAL_HOME"));
    device->l1_first_free = ttg_l1_first_free(arch, ttg_release_of_tree(home ? home : ""));
    const char *wanted_arch = ttg_setting_text(options, "arch", arch->name);
    if (strcmp(wanted_arch, arch->name) != 0)
        return ttg_invalid("the running daemon emulates %s, not %s", arch->name, wanted_arch);
    if (wanted.x != grid.x || wanted.y != grid.y)
        return ttg_invalid("the running daemon's grid is %ux%u, not %ux%u", grid.x, grid.y, wanted.x, wanted.y);
    device->daemon_pid = daemon->pid;
    return TTGRID_OK;
}

static enum ttgrid_status map_segment(int fd, size_t size, const char *name, uint8_t **base)
{
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, fd, 0);
    if (mapping == MAP_FAILED)
        return ttg_fail(TTGRID_UNAVAILABLE, "cannot map the device's %s, %zu MiB of address space: %s", name,
                        size >> 20, strerror(fd < 0 ? EMFILE : errno));
    /* A core dump of the client would otherwise touch every page of it. */
    madvise(mapping, size, MADV_DONTDUMP);
    /* A forked child would otherwise keep the memory in use after the client and the daemon have ended. */
    madvise(mapping, size, MADV_DONTFORK);
    *base = mapping;
    return TTGRID_OK;
}

static enum ttgrid_status greet(struct ttgrid_device *device, const struct ttgrid_settings *options)
{
    setsockopt(device->socket, SOL_SOCKET, SO_RCVTIMEO, &answer_patience, sizeof answer_patience);
    setsockopt(device->socket, SOL_SOCKET, SO_SNDTIMEO, &answer_patience, sizeof answer_patience);
    Ttg__Empty empty = TTG__EMPTY__INIT;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_OPEN;
    request.open = &empty;
    request.version = TTG_PROTOCOL_VERSION;
    /* A daemon that cannot serve says why and hangs up, perhaps before this is sent. */
    int error = ttg_frame_send(device->socket, &request.base, NULL, 0);
    if (error != 0 && error != -EPIPE)
        return ttg_device_lose(device, error);

    ProtobufCMessage *message;
    int fds[2];
    error = ttg_frame_receive(device->socket, &ttg__reply__descriptor, &message, fds, 2);
    if (error != 0)
        return ttg_device_lose(device, error);
    Ttg__Reply *reply = (Ttg__Reply *)message;
    enum ttgrid_status status = reply->body_case == TTG__REPLY__BODY_OPENED ? adopt_chip(device, reply->opened, options)
                                                                            : ttg_reply_failure(device, reply);
    if (status == TTGRID_OK)
        status = map_segment(fds[0], ttg_l1_plane_bytes(&device->chip), "L1", &device->l1);
    if (status == TTGRID_OK)
        status = map_segment(fds[1], ttg_dram_plane_bytes(&device->chip), "DRAM", &device->dram);
    for (size_t i = 0; i < 2; i++)
        if (fds[i] >= 0)
            close(fds[i]);
    ttg_reply_free(reply);
    return status;
}

enum ttgrid_status ttgrid_device_open(const struct ttgrid_settings *options, struct ttgrid_device **device)
{
    enum ttgrid_status status = ttg_options_check(options);
    if (status != TTGRID_OK)
        return status;
    struct ttgrid_device *opened = malloc(sizeof *opened);
    if (!opened)
        return ttg_no_memory();
    *opened = (struct ttgrid_device){.socket = -1, .cancel_fd = -1, .owner = getpid()};
    status = ttg_forks_guard(opened);
    if (status == TTGRID_OK)
        status = open_descriptors(opened, options);
    if (status == TTGRID_OK)
        status = greet(opened, options);
    if (status == TTGRID_OK)
        *device = opened;
    else
        ttgrid_device_close(opened);
    return status;
}

void ttgrid_device_close(struct ttgrid_device *device)
{
    if (!device)
        return;
    ttg_allocations_orphan(device->buffers);
    /* A forked child has no such mappings, and may have others at their addresses. */
    if (device->owner == getpid()) {
        if (device->l1)
            munmap(device->l1, ttg_l1_plane_bytes(&device->chip));
        if (device->dram)
            munmap(device->dram, ttg_dram_plane_bytes(&device->chip));
        shutdown(device->socket, SHUT_RDWR);
    }
    ttg_forks_forget(device);
    ttg_private_daemon_reap(&device->private_daemon);
    ttg_known_modules_free(device->known_modules);
    free(device->status_json);
    free(device);
}

uint64_t ttgrid_device_get(const struct ttgrid_device *device, enum ttgrid_property property)
{
    const struct ttg_arch *arch = device->chip.arch;
    switch (property) {
    case TTGRID_GRID_X:
        return device->chip.grid.x;
    case TTGRID_GRID_Y:
        return device->chip.grid.y;
    case TTGRID_L1_SIZE:
        return arch->l1_bytes;
    case TTGRID_L1_BASE:
        return device->l1_first_free;
    case TTGRID_L1_FREE:
        return MAX(ttg_allocations_lowest_l1(device->buffers, arch->l1_bytes), device->l1_first_free) -
               device->l1_first_free;
    case TTGRID_L1_ALIGNMENT:
        return TTG_L1_ALIGNMENT;
    case TTGRID_DRAM_ALIGNMENT:
        return arch->dram_alignment;
    case TTGRID_DRAM_BANKS:
        return arch->dram_banks;
    case TTGRID_CB_COUNT:
        return arch->cbs;
    case TTGRID_IS_PRIVATE:
        return device->private_daemon.pid != 0;
    case TTGRID_DAEMON_PID:
        return device->daemon_pid;
    }
    return 0;
}

const char *ttgrid_device_arch(const struct ttgrid_device *device) { return device->chip.arch->name; }

struct ttgrid_core ttgrid_device_noc_core(const struct ttgrid_device *device, struct ttgrid_core logical)
{
    const struct ttg_arch *arch = device->chip.arch;
    return (struct ttgrid_core){logical.x < arch->max_grid.x ? arch->virtual_x[logical.x] : UINT32_MAX,
                                logical.y < arch->max_grid.y ? arch->virtual_y[logical.y] : UINT32_MAX};
}

enum ttgrid_status ttgrid_device_status(struct ttgrid_device *device, const char **json)
{
    Ttg__Empty empty = TTG__EMPTY__INIT;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_STATUS;
    request.status = &empty;
    Ttg__Reply *reply;
    enum ttgrid_status status = ttg_device_ask(device, &request, TTG__REPLY__BODY_STATUS, &reply);
    if (status != TTGRID_OK)
        return status;
    const Ttg__Status *s = reply->status;
    json_t *object =
        json_pack("{ss ss s[ii] si sb si si si sI sI sf}", "version", s->version, "arch", s->arch, "grid", s->grid_x,
                  s->grid_y, "pid", s->pid, "private", device->private_daemon.pid != 0, "workers", s->workers,
                  "clients", s->clients, "jobs_queued", s->jobs_queued, "jobs_done", (json_int_t)s->jobs_done,
                  "workers_replaced", (json_int_t)s->workers_replaced, "uptime_s", s->uptime_s);
    ttg_reply_free(reply);
    free(device->status_json);
    device->status_json = json_dumps(object, JSON_REAL_PRECISION(9));
    json_decref(object);
    if (!device->status_json)
        return ttg_no_memory();
    *json = device->status_json;
    return TTGRID_OK;
}

void ttgrid_device_cancel(struct ttgrid_device *device)
{
    int saved = errno;
    if (device)
        eventfd_write(device->cancel_fd, 1);
    errno = saved;
}

void ttgrid_device_on_progress(struct ttgrid_device *device, ttgrid_progress_fn *callback, void *context)
{
    device->on_progress = callback;
    device->progress_context = context;
}

void ttgrid_device_on_output(struct ttgrid_device *device, ttgrid_output_fn *callback, void *context)
{
    device->on_output = callback;
    device->output_context = context;
}
