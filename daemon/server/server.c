#include "daemon/server/server.h"

#include <stdlib.h>

#include "daemon/server/listen.h"
#include "proto/shared/futex.h"

static const int stop_signals[] = {SIGTERM, SIGHUP, SIGINT};

void ttg_server_stop(struct ttg_server *server)
{
    if (!server->stopping)
        uv_close((uv_handle_t *)&server->listener, NULL);
    server->stopping = true;
    ttg_client_close_all(server);
    if (server->client_count > 0 || server->stopped)
        return;
    server->stopped = true;
    for (size_t i = 0; i < sizeof stop_signals / sizeof stop_signals[0]; i++)
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    ttg_queue_close(&server->queue);
    ttg_grid_close(&server->grid);
}

/* Ctrl-C in a terminal is meant for the client of a private daemon, which cancels its job and may well go on. */
static void on_signal(uv_signal_t *handle, int number)
{
    struct ttg_server *server = handle->data;
    if (number != SIGINT || !server->is_private)
        ttg_server_stop(server);
}

static void on_connection(uv_stream_t *listener, int status)
{
    if (status == 0)
        ttg_client_accept(listener->data, -1);
}

static int open_handles(struct ttg_server *server)
{
    int err = uv_loop_init(&server->loop);
    if (err == 0)
        err = ttg_queue_open(&server->queue, &server->grid);
    if (err == 0)
        err = uv_pipe_init(&server->loop, &server->listener, 0);
    server->listener.data = server;
    for (size_t i = 0; i < sizeof stop_signals / sizeof stop_signals[0] && err == 0; i++) {
        err = uv_signal_init(&server->loop, &server->signals[i]);
        server->signals[i].data = server;
        if (err == 0)
            err = uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
    }
    return err;
}

static bool start_listening(struct ttg_server *server, const char *path, struct ttg_socket_file *file,
                            struct ttg_failure *failure)
{
    if (!ttg_socket_publish(file, path, failure))
        return false;
    int err = uv_pipe_open(&server->listener, file->fd);
    if (err == 0)
        err = uv_listen((uv_stream_t *)&server->listener, SOMAXCONN, on_connection);
    if (err < 0)
        return ttg_refuse(failure, TTG_HOST_SHORTAGE, "cannot listen on %s: %s", path, uv_strerror(err));
    const struct ttg_chip *chip = &server->grid.chip;
    fprintf(stderr, "ttgrid: %s %ux%u, %u workers, listening on %s\n", chip->arch->name, chip->grid.x, chip->grid.y,
            chip->cores, path);
    return true;
}

static void serve(struct ttg_server *server, const struct ttg_server_options *options, struct ttg_failure *failure)
{
    int err = open_handles(server);
    if (err < 0) {
        ttg_refuse(failure, TTG_HOST_SHORTAGE, "cannot start the event loop: %s", uv_strerror(err));
        return;
    }
    struct ttg_socket_file file = {0};
    if (!ttg_grid_open(&server->grid, failure) ||
        (!server->is_private && !start_listening(server, options->socket, &file, failure)))
        ttg_server_stop(server);
    else if (server->is_private)
        ttg_client_accept(server, options->client_fd);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    ttg_socket_withdraw(&file);
    ttg_memory_destroy(server->spare);
    ttg_grid_free(&server->grid);
    uv_loop_close(&server->loop);
}

int ttg_serve(const struct ttg_server_options *options)
{
    static struct ttg_server server;
    server.grid = (struct ttg_grid){.loop = &server.loop, .chip = options->chip, .resources = options->resources};
    server.is_private = options->client_fd >= 0;
    server.started_ns = ttg_now_ns();
    struct ttg_failure failure = {0};
    if (server.is_private || ttg_socket_is_available(options->socket, &failure))
        serve(&server, options, &failure);
    if (!failure.failed)
        return EXIT_SUCCESS;
    fprintf(stderr, "ttgrid: %s\n", failure.message);
    return failure.kind == TTG_BAD_INPUT ? TTG_EXIT_USAGE : TTG_EXIT_HOST;
}
