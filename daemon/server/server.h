/* The daemon as a whole: its socket, its clients, and the grid that they share. */
#pragma once
#include "daemon/server/queue.h"

enum { TTG_EXIT_USAGE = 2, TTG_EXIT_HOST = 3 };

struct ttg_server {
    uv_loop_t loop;
    struct ttg_grid grid;
    struct ttg_queue queue;
    uv_pipe_t listener;
    uv_signal_t signals[3];
    bool is_private; /* it has no socket, and ends with its one client */
    bool stopping, stopped;
    uint64_t started_ns;

    struct ttg_client *clients;
    uint32_t client_count;
    struct ttg_client_memory *spare; /* that of the last client to leave */
};

struct ttg_server_options {
    struct ttg_chip chip;
    const char *resources;
    const char *socket;
    int client_fd; /* the connection of a private daemon, or -1 */
};

/* Serves until a signal ends it. Returns the exit status. */
int ttg_serve(const struct ttg_server_options *options);

/* Ends the daemon once its clients' jobs have been cancelled. */
void ttg_server_stop(struct ttg_server *server);

/* Takes a new connection from the listener, or if fd is not -1 that one. */
void ttg_client_accept(struct ttg_server *server, int fd);
void ttg_client_close_all(struct ttg_server *server);
