#include "client/lib/waiting.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>

#include "client/lib/result.h"

enum { TICK_MS = 100, CANCEL_PATIENCE_TICKS = 50 };

void ttg_show_print(struct ttgrid_device *device, struct ttgrid_result *result, const Ttg__Print *print)
{
    const char *text = ttg_result_add_print(result, print);
    if (text && device->on_output)
        device->on_output(device->output_context, text);
}

struct wait {
    struct ttgrid_device *device;
    struct ttgrid_result *result;
    uint32_t cores_done, cores_total;
    Ttg__Reply *final;
    bool cancelled;
    int silent_ticks; /* since the cancellation */
};

static bool take_cancellation(const struct ttgrid_device *device)
{
    eventfd_t count;
    return eventfd_read(device->cancel_fd, &count) == 0;
}

static enum ttgrid_status send_cancel(struct ttgrid_device *device)
{
    Ttg__Empty empty = TTG__EMPTY__INIT;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_CANCEL;
    request.cancel = &empty;
    return ttg_device_send(device, &request);
}

static void show_progress(const struct wait *wait)
{
    if (wait->device->on_progress)
        wait->device->on_progress(wait->device->progress_context, wait->cores_done, wait->cores_total);
}

/* Takes the reply over. */
static void take_reply(struct wait *wait, Ttg__Reply *reply)
{
    if (reply->body_case == TTG__REPLY__BODY_PROGRESS) {
        wait->cores_done = reply->progress->cores_done;
        wait->cores_total = reply->progress->running ? reply->progress->cores : 0;
        show_progress(wait);
    } else if (reply->body_case == TTG__REPLY__BODY_PRINT) {
        ttg_show_print(wait->device, wait->result, reply->print);
    } else {
        wait->final = reply;
        return;
    }
    ttg_reply_free(reply);
}

static enum ttgrid_status wait_once(struct wait *wait)
{
    struct ttgrid_device *device = wait->device;
    /* A callback may have forked. */
    enum ttgrid_status status = ttg_device_check(device);
    if (status != TTGRID_OK)
        return status;
    struct pollfd fds[] = {{.fd = device->socket, .events = POLLIN}, {.fd = device->cancel_fd, .events = POLLIN}};
    /* Further cancellations would cut the ticks short, and the daemon's time to answer with them. */
    if (poll(fds, wait->cancelled ? 1 : 2, TICK_MS) < 0)
        return errno == EINTR ? TTGRID_OK : ttg_device_lose(device, -errno);
    if (fds[1].revents && take_cancellation(device)) {
        wait->cancelled = true;
        return send_cancel(device);
    }
    if (!fds[0].revents) {
        show_progress(wait);
        bool given_up = wait->cancelled && ++wait->silent_ticks > CANCEL_PATIENCE_TICKS;
        return given_up ? ttg_device_lose(device, -EAGAIN) : TTGRID_OK;
    }
    Ttg__Reply *reply;
    if ((status = ttg_device_receive(device, &reply)) == TTGRID_OK)
        take_reply(wait, reply);
    return status;
}

enum ttgrid_status ttg_await_reply(struct ttgrid_device *device, Ttg__Request *request, Ttg__Reply__BodyCase expected,
                                   struct ttgrid_result *result, Ttg__Reply **reply)
{
    struct wait wait = {.device = device, .result = result, .cancelled = take_cancellation(device)};
    enum ttgrid_status status = wait.cancelled ? TTGRID_CANCELLED : ttg_device_send(device, request);
    while (status == TTGRID_OK && !wait.final)
        status = wait_once(&wait);
    if (wait.cancelled) {
        take_cancellation(device); /* those that came meanwhile meant this run */
        status = ttg_fail(TTGRID_CANCELLED, "the run was cancelled");
    } else if (wait.final && wait.final->body_case != expected) {
        status = ttg_reply_failure(device, wait.final);
    }
    if (status == TTGRID_OK)
        *reply = wait.final;
    else
        ttg_reply_free(wait.final);
    return status;
}
