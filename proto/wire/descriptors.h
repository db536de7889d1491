/* Bytes and descriptors over a blocking Unix socket. Calls return 0 or -errno, and never raise SIGPIPE. */
#pragma once
#include <stddef.h>

enum { TTG_MAX_PASSED_FDS = 4 };

int ttg_send_all(int socket, const void *bytes, size_t size, const int *fds, size_t fd_count);

/* Places of fds that nothing arrived for are -1, as are all on failure. The end of the stream is -ECONNRESET. */
int ttg_receive_all(int socket, void *bytes, size_t size, int *fds, size_t fd_count);
