/* A client's connection: frames in, replies out. Whatever a client does, only its own connection suffers. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "chip/array.h"
#include "daemon/server/memory_requests.h"
#include "daemon/server/reply.h"
#include "daemon/server/server.h"
#include "proto/shared/futex.h"
#include "proto/wire/wire.h"

/* A client that has this many replies unread is not listening. One job's prints stay well below it. */
enum { READ_BYTES = 1 << 16, MOST_UNSENT_FRAMES = 1 << 20 };

struct ttg_client {
    struct ttg_job_owner owner; /* first, so that one is the other */
    struct ttg_client *next;
    struct ttg_server *server;
    uv_pipe_t pipe;
    struct ttg_client_memory *memory;
    bool has_spoken, closed;
    uint32_t unsent;
    uint8_t *input;
    size_t input_size;
};

struct sending {
    uv_write_t request;
    uint8_t *frame;
};

/* A client goes once its connection is closed and its jobs have ended. */
static void release_if_idle(struct ttg_client *client)
{
    if (!client->closed || client->owner.jobs > 0)
        return;
    struct ttg_server *server = client->server;
    struct ttg_client **link = &server->clients;
    while (*link != client)
        link = &(*link)->next;
    *link = client->next;
    server->client_count--;
    if (client->memory) {
        ttg_memory_destroy(server->spare);
        if (!server->is_private)
            ttg_memory_clear(client->memory);
        server->spare = client->memory;
    }
    ttg_builder_free(&client->owner.builder);
    free(client->input);
    free(client);
    if (server->is_private || server->stopping)
        ttg_server_stop(server);
    else
        malloc_trim(0); /* or the allocator keeps the most that any job has needed, in each thread's arena */
}

static void on_closed(uv_handle_t *handle)
{
    struct ttg_client *client = handle->data;
    client->closed = true;
    release_if_idle(client);
}

static bool is_closing(const struct ttg_client *client) { return uv_is_closing((const uv_handle_t *)&client->pipe); }

static void close_client(struct ttg_client *client)
{
    if (is_closing(client))
        return;
    uv_close((uv_handle_t *)&client->pipe, on_closed);
    ttg_queue_cancel(&client->server->queue, &client->owner);
}

void ttg_client_close_all(struct ttg_server *server)
{
    for (struct ttg_client *client = server->clients; client; client = client->next)
        close_client(client);
}

static void on_sent(uv_write_t *request, int status)
{
    struct sending *sending = (struct sending *)request;
    struct ttg_client *client = request->handle->data;
    client->owner.wants_progress = --client->unsent == 0;
    free(sending->frame);
    free(sending);
    if (status < 0)
        close_client(client);
}

static void send_frame(struct ttg_job_owner *owner, uint8_t *frame, size_t size)
{
    struct ttg_client *client = (struct ttg_client *)owner;
    struct sending *sending =
        frame && !is_closing(client) && client->unsent < MOST_UNSENT_FRAMES ? malloc(sizeof *sending) : NULL;
    uv_buf_t buffer = {.base = (char *)frame, .len = size};
    if (sending && uv_write(&sending->request, (uv_stream_t *)&client->pipe, &buffer, 1, on_sent) == 0) {
        sending->frame = frame;
        client->unsent++;
        owner->wants_progress = false;
        return;
    }
    free(sending);
    free(frame);
    close_client(client);
}

static void send_reply(struct ttg_client *client, const Ttg__Reply *reply)
{
    size_t size = 0;
    uint8_t *frame = ttg_frame_pack(&reply->base, &size);
    send_frame(&client->owner, frame, size);
}

static void on_job_finished(struct ttg_job_owner *owner) { release_if_idle((struct ttg_client *)owner); }

static Ttg__Status status_of(const struct ttg_server *server)
{
    Ttg__Status status = TTG__STATUS__INIT;
    status.version = TTG_VERSION;
    status.arch = (char *)server->grid.chip.arch->name;
    status.grid_x = server->grid.chip.grid.x;
    status.grid_y = server->grid.chip.grid.y;
    status.pid = (uint32_t)getpid();
    status.workers = ttg_grid_workers_alive(&server->grid);
    status.clients = server->client_count;
    status.jobs_queued = server->queue.count;
    status.jobs_done = server->queue.done;
    status.workers_replaced = server->grid.replaced;
    status.uptime_s = (double)(ttg_now_ns() - server->started_ns) / TTG_NS_PER_S;
    return status;
}

static void send_status(struct ttg_client *client)
{
    Ttg__Status status = status_of(client->server);
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_STATUS;
    reply.status = &status;
    send_reply(client, &reply);
}

/* libuv passes only sockets, so this reply goes round it. Being the first, it finds the socket empty and cannot block.
 */
static void open_memory(struct ttg_client *client, struct ttg_failure *failure)
{
    struct ttg_server *server = client->server;
    if (client->has_spoken) {
        ttg_refuse(failure, TTG_BAD_INPUT, "a connection must begin with the request to open");
        return;
    }
    client->memory = server->spare ? server->spare : ttg_memory_create(&server->grid.chip, failure);
    server->spare = NULL;
    if (!client->memory)
        return;
    Ttg__Status status = status_of(server);
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_OPENED;
    reply.opened = &status;
    int socket, fds[] = {client->memory->l1.fd, client->memory->dram.fd};
    if (uv_fileno((uv_handle_t *)&client->pipe, &socket) < 0 || ttg_frame_send(socket, &reply.base, fds, 2) < 0)
        close_client(client);
}

/* Returns whether the request now belongs to a job. */
static bool carry_out(struct ttg_client *client, Ttg__Request *request, struct ttg_failure *failure)
{
    Ttg__Request__BodyCase body = request->body_case;
    if (request->version != TTG_PROTOCOL_VERSION)
        return ttg_refuse(failure, TTG_WRONG_VERSION,
                          "the client speaks protocol version %u, and this daemon (ttgrid %s) version %d",
                          request->version, TTG_VERSION, TTG_PROTOCOL_VERSION);
    if (body == TTG__REQUEST__BODY_CANCEL) {
        ttg_queue_cancel(&client->server->queue, &client->owner);
    } else if (client->owner.awaits_reply || uv_stream_get_write_queue_size((uv_stream_t *)&client->pipe) > 0) {
        /* It asks again without having read its last answer, so answers would pile up without end. */
        close_client(client);
    } else if (body == TTG__REQUEST__BODY_STATUS) {
        send_status(client);
    } else if (client->server->client_count > TTG_MAX_CLIENTS && !client->memory) {
        ttg_refuse(failure, TTG_HOST_SHORTAGE, "the daemon has its limit of %d clients", TTG_MAX_CLIENTS);
    } else if (body == TTG__REQUEST__BODY_OPEN) {
        open_memory(client, failure);
    } else if (!client->memory) {
        ttg_refuse(failure, TTG_BAD_INPUT, "the device has not been opened");
    } else if (body == TTG__REQUEST__BODY_BUILD || body == TTG__REQUEST__BODY_BUILD_AHEAD ||
               body == TTG__REQUEST__BODY_RUN) {
        ttg_queue_add(&client->server->queue, request, client->memory, &client->owner);
        return true;
    } else {
        size_t size = 0;
        uint8_t *frame = ttg_answer_memory_request(client->memory, request, &size, failure);
        if (!failure->failed)
            send_frame(&client->owner, frame, size);
    }
    return false;
}

static void send_failure(struct ttg_client *client, const struct ttg_failure *failure)
{
    size_t size = 0;
    uint8_t *frame = ttg_failure_frame(failure, &size);
    send_frame(&client->owner, frame, size);
}

static void take_frame(struct ttg_client *client, const uint8_t *body, uint32_t length)
{
    struct ttg_failure failure = {0};
    Ttg__Request *request = ttg__request__unpack(NULL, length, body);
    if (!request)
        ttg_refuse(&failure, TTG_BAD_INPUT, "the request is not a valid message");
    else if (!carry_out(client, request, &failure))
        ttg__request__free_unpacked(request, NULL);
    if (failure.failed)
        send_failure(client, &failure);
    client->has_spoken = true;
}

static void on_need_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    struct ttg_client *client = handle->data;
    *buffer = TTG_GROW(client->input, client->input_size, READ_BYTES)
                  ? (uv_buf_t){.base = (char *)client->input + client->input_size,
                               .len = ttg_array_capacity(client->input_size + READ_BYTES) - client->input_size}
                  : (uv_buf_t){0};
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer)
{
    (void)buffer;
    struct ttg_client *client = stream->data;
    if (count < 0) {
        close_client(client);
        return;
    }
    client->input_size += (size_t)count;
    size_t used = 0;
    while (!is_closing(client) && client->input_size - used >= TTG_FRAME_HEADER_BYTES) {
        uint32_t length = ttg_frame_length(client->input + used);
        if (length > TTG_MAX_REQUEST_BYTES) {
            struct ttg_failure failure = {0};
            ttg_refuse(&failure, TTG_BAD_INPUT, "the request has %u bytes, and the limit is %d", length,
                       TTG_MAX_REQUEST_BYTES);
            send_failure(client, &failure);
            close_client(client);
        }
        if (client->input_size - used - TTG_FRAME_HEADER_BYTES < length)
            break;
        take_frame(client, client->input + used + TTG_FRAME_HEADER_BYTES, length);
        used += TTG_FRAME_HEADER_BYTES + length;
    }
    if (used > 0)
        memmove(client->input, client->input + used, client->input_size - used);
    client->input_size -= used;
}

void ttg_client_accept(struct ttg_server *server, int fd)
{
    struct ttg_client *client = calloc(1, sizeof *client);
    if (!client)
        return;
    *client = (struct ttg_client){.owner = {.send = send_frame, .finished = on_job_finished, .wants_progress = true},
                                  .next = server->clients,
                                  .server = server};
    ttg_builder_init(&client->owner.builder);
    server->clients = client;
    server->client_count++;
    uv_pipe_init(&server->loop, &client->pipe, 0);
    client->pipe.data = client;
    uv_stream_t *stream = (uv_stream_t *)&client->pipe;
    int err = fd < 0 ? uv_accept((uv_stream_t *)&server->listener, stream) : uv_pipe_open(&client->pipe, fd);
    /* Kernels are native code that runs as this user, so nobody else may submit any. */
    if (err < 0 || uv_fileno((uv_handle_t *)stream, &fd) < 0 || ttg_check_peer(fd) < 0 ||
        uv_read_start(stream, on_need_buffer, on_read) < 0)
        close_client(client);
}
