#include "daemon/server/queue.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/server/reply.h"
#include "proto/shared/futex.h"
#include "proto/wire/builtin.h"
#include "proto/wire/wire.h"

enum { TICK_MS = 50, TICKS_PER_PROGRESS = 2, SERIAL_STEP = 0x61c88647, MOST_BUILDS_AHEAD = 32 };

struct ttg_ticket {
    struct ttg_ticket *next;
    struct ttg_queue *queue;
    struct ttg_job_owner *owner;
    enum stage { BUILDING, WAITING, RUNNING, DONE } stage;
    uint64_t stage_start;
    pthread_t thread;
    _Atomic bool thread_done;
    _Atomic bool cancelled;
    Ttg__Request *request;
    struct ttg_build_step build;
    struct ttg_job *job; /* NULL for a build */
};

static void send_reply(const struct ttg_ticket *ticket, const Ttg__Reply *reply)
{
    size_t size = 0;
    uint8_t *frame = ttg_frame_pack(&reply->base, &size);
    ticket->owner->send(ticket->owner, frame, size);
}

static void send_prints(struct ttg_ticket *ticket)
{
    for (struct ttg_printout *printout = ttg_prints_take(&ticket->job->prints), *next; printout; printout = next) {
        struct ttg_xy core = ttg_core_logical(&ticket->queue->grid->chip, printout->core);
        Ttg__Print print = TTG__PRINT__INIT;
        print.x = core.x;
        print.y = core.y;
        print.thread = printout->stream < TTG_STREAMS ? (char *)ttg_stream_names[printout->stream] : "";
        print.text = printout->text;
        Ttg__Reply reply = TTG__REPLY__INIT;
        reply.body_case = TTG__REPLY__BODY_PRINT;
        reply.print = &print;
        send_reply(ticket, &reply);
        next = printout->next;
        free(printout);
    }
}

static void send_progress(const struct ttg_ticket *ticket)
{
    Ttg__Progress progress = TTG__PROGRESS__INIT;
    progress.running = ticket->stage == RUNNING;
    progress.cores = ticket->job->result.cores;
    progress.cores_done = atomic_load(&ticket->job->cores_done);
    progress.noc_bytes = atomic_load(&ticket->job->noc_bytes);
    progress.elapsed_s = (double)(ttg_now_ns() - ticket->stage_start) / TTG_NS_PER_S;
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_PROGRESS;
    reply.progress = &progress;
    send_reply(ticket, &reply);
}

static void on_tick(uv_timer_t *timer)
{
    static uint32_t ticks;
    const struct ttg_queue *queue = timer->data;
    ticks++;
    for (struct ttg_ticket *ticket = queue->first; ticket; ticket = ticket->next) {
        if (!ticket->job)
            continue;
        send_prints(ticket);
        if (ticks % TICKS_PER_PROGRESS == 0 && ticket->owner->wants_progress)
            send_progress(ticket);
    }
}

static void *work(void *argument)
{
    struct ttg_ticket *ticket = argument;
    if (ticket->job)
        ttg_job_run(ticket->job);
    else
        ttg_build_step_run(&ticket->build);
    atomic_store(&ticket->thread_done, true);
    uv_async_send(&ticket->queue->stage_ended);
    return NULL;
}

/* Not libuv's pool, which a few hung compilers would fill, and which aborts if it cannot start a thread. */
static void start_stage(struct ttg_ticket *ticket, enum stage stage)
{
    ticket->stage = stage;
    ticket->stage_start = ttg_now_ns();
    int err = pthread_create(&ticket->thread, NULL, work, ticket);
    if (err != 0) {
        ttg_refuse(ticket->job ? &ticket->job->failure : &ticket->build.failure, TTG_HOST_SHORTAGE,
                   "cannot start a thread: %s", strerror(err));
        ticket->stage = DONE;
    }
}

static void start_run(struct ttg_ticket *ticket)
{
    struct ttg_grid *grid = ticket->queue->grid;
    /* Not a small number, which a kernel's stray store might leave in `finished` while it goes on running. */
    do
        ticket->job->serial = grid->launch_serial += SERIAL_STEP;
    while (ticket->job->serial == 0);
    ticket->stage = DONE;
    if (ttg_grid_mend(grid, &ticket->job->failure))
        start_stage(ticket, RUNNING);
    grid->busy = ticket->stage == RUNNING;
}

static void end_stage(struct ttg_ticket *ticket)
{
    pthread_join(ticket->thread, NULL);
    atomic_store(&ticket->thread_done, false);
    struct ttg_grid *grid = ticket->queue->grid;
    if (ticket->stage == RUNNING) {
        grid->busy = false;
        ttg_grid_mend(grid, &(struct ttg_failure){0});
    }
    ticket->stage = DONE;
}

static void finish(struct ttg_ticket *ticket)
{
    struct ttg_queue *queue = ticket->queue;
    struct ttg_job_owner *owner = ticket->owner;
    if (ticket->job)
        send_prints(ticket);
    if (!ticket->build.build.ahead) {
        size_t size = 0;
        uint8_t *frame = ticket->job ? ttg_job_frame(ticket->job, &size) : ttg_build_frame(&ticket->build, &size);
        owner->send(owner, frame, size);
        owner->awaits_reply = false;
    }
    if (ticket->job) {
        queue->done += ticket->job->serial != 0; /* those that were launched */
        ttg_job_free(ticket->job);
        free(ticket->job);
    }
    ttg_build_free(&ticket->build.build);
    ttg__request__free_unpacked(ticket->request, NULL);
    free(ticket);
    if (--queue->count == 0)
        uv_timer_stop(&queue->ticker);
    owner->jobs--;
    owner->finished(owner);
}

static void advance(struct ttg_queue *queue)
{
    for (struct ttg_ticket *ticket = queue->first; ticket; ticket = ticket->next)
        if (atomic_load(&ticket->thread_done))
            end_stage(ticket);
    for (struct ttg_ticket **link = &queue->first; *link;) {
        struct ttg_ticket *ticket = *link;
        if (ticket->stage == WAITING && atomic_load(&ticket->cancelled)) {
            ttg_refuse(&ticket->job->failure, TTG_CANCELLED, "the run was cancelled");
            ticket->stage = DONE;
        }
        if (ticket->stage == WAITING && !queue->grid->busy)
            start_run(ticket);
        if (ticket->stage == DONE) {
            *link = ticket->next;
            finish(ticket);
        } else {
            link = &ticket->next;
        }
    }
}

static void on_stage_ended(uv_async_t *handle) { advance(handle->data); }

int ttg_queue_open(struct ttg_queue *queue, struct ttg_grid *grid)
{
    *queue = (struct ttg_queue){.grid = grid, .stage_ended.data = queue, .ticker.data = queue};
    int err = uv_async_init(grid->loop, &queue->stage_ended, on_stage_ended);
    return err < 0 ? err : uv_timer_init(grid->loop, &queue->ticker);
}

static void prepare_run(struct ttg_ticket *ticket, struct ttg_client_memory *memory)
{
    ticket->job->cancelled = &ticket->cancelled;
    ticket->stage_start = ttg_now_ns();
    if (ttg_job_prepare(ticket->job, ticket->request->run, ticket->queue->grid, memory))
        ticket->stage = WAITING;
}

static void cancel_wrong_guesses(const struct ttg_ticket *awaited)
{
    for (struct ttg_ticket *ticket = awaited->queue->first; ticket != awaited; ticket = ticket->next)
        if (ticket->owner == awaited->owner && ticket->build.build.ahead &&
            ticket->build.request->check != awaited->build.request->check)
            atomic_store(&ticket->cancelled, true);
}

static void start_build(struct ttg_ticket *ticket, bool ahead)
{
    const struct ttg_grid *grid = ticket->queue->grid;
    ticket->build = (struct ttg_build_step){.request = ahead ? ticket->request->build_ahead : ticket->request->build,
                                            .build = {.chip = &grid->chip,
                                                      .resources = grid->resources,
                                                      .cancelled = &ticket->cancelled,
                                                      .builder = &ticket->owner->builder,
                                                      .ahead = ahead}};
    if (!ahead)
        cancel_wrong_guesses(ticket);
    if (ttg_compiles_any(ticket->build.request))
        start_stage(ticket, BUILDING);
    else
        ttg_build_step_run(&ticket->build);
}

void ttg_queue_add(struct ttg_queue *queue, Ttg__Request *request, struct ttg_client_memory *memory,
                   struct ttg_job_owner *owner)
{
    const bool runs = request->body_case == TTG__REQUEST__BODY_RUN;
    const bool ahead = request->body_case == TTG__REQUEST__BODY_BUILD_AHEAD;
    struct ttg_ticket *ticket = ahead && owner->jobs >= MOST_BUILDS_AHEAD ? NULL : calloc(1, sizeof *ticket);
    if (!ticket || (runs && !(ticket->job = calloc(1, sizeof *ticket->job)))) {
        free(ticket);
        ttg__request__free_unpacked(request, NULL);
        if (!ahead)
            owner->send(owner, NULL, 0);
        return;
    }
    owner->awaits_reply = !ahead;
    owner->jobs++;
    ticket->queue = queue;
    ticket->owner = owner;
    ticket->request = request;
    ticket->stage = DONE;
    struct ttg_ticket **link = &queue->first;
    while (*link)
        link = &(*link)->next;
    *link = ticket;
    if (queue->count++ == 0)
        uv_timer_start(&queue->ticker, on_tick, TICK_MS, TICK_MS);
    if (runs)
        prepare_run(ticket, memory);
    else
        start_build(ticket, ahead);
    advance(queue);
}

void ttg_queue_cancel(struct ttg_queue *queue, const struct ttg_job_owner *owner)
{
    for (struct ttg_ticket *ticket = queue->first; ticket; ticket = ticket->next)
        if (ticket->owner == owner)
            atomic_store(&ticket->cancelled, true);
    uv_async_send(&queue->stage_ended);
}

void ttg_queue_close(struct ttg_queue *queue)
{
    uv_close((uv_handle_t *)&queue->stage_ended, NULL);
    uv_close((uv_handle_t *)&queue->ticker, NULL);
}
