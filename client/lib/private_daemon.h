/* A daemon for one client. It listens on no socket, and ends when its one connection closes. */
#pragma once
#include <sys/types.h>

#include "client/include/ttgrid.h"

struct ttg_private_daemon {
    pid_t pid; /* 0 if there is none */
    int log;   /* holds its standard error */
};

/* The caller owns *socket, its connection to the daemon. */
enum ttgrid_status ttg_private_daemon_start(const char *arch, struct ttgrid_core grid,
                                            struct ttg_private_daemon *daemon, int *socket);
/* The last line that it wrote to standard error, or an empty string. */
void ttg_private_daemon_last_words(const struct ttg_private_daemon *daemon, char *text, size_t size);
/* Awaits its end, once the connection has been closed. */
void ttg_private_daemon_reap(struct ttg_private_daemon *daemon);
/* Lets go of it without waiting, as a forked child must. */
void ttg_private_daemon_disown(struct ttg_private_daemon *daemon);
