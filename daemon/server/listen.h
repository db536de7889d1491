/* The socket file. It appears only once the daemon answers on it, and a live daemon's is never taken over. */
#pragma once
#include <sys/types.h>

#include "plan/failure.h"

struct ttg_socket_file {
    const char *path;
    int fd; /* listening */
    dev_t device;
    ino_t inode;
};

/* Whether the path is free, or holds a socket on which nobody listens. */
bool ttg_socket_is_available(const char *path, struct ttg_failure *failure);

bool ttg_socket_publish(struct ttg_socket_file *file, const char *path, struct ttg_failure *failure);

/* Removes the file, unless another has taken its place. */
void ttg_socket_withdraw(const struct ttg_socket_file *file);
