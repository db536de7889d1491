/* What the daemon refuses to go beyond. */
#pragma once

enum {
    TTG_MAX_REQUEST_BYTES = 16 << 20,
    TTG_MAX_REPLY_BYTES = 1 << 30,
    TTG_MAX_CLIENTS = 256, /* and so queued jobs, since a client has one at a time */
    TTG_MAX_BUFFERS = 16384,
    TTG_MAX_RANK = 8,
    TTG_MAX_KERNELS = 512,
    TTG_MAX_SCRATCH = 16, /* regions of one core */
    TTG_MAX_COMPILE_TIME_ARGS = 2048,
    TTG_MAX_PRINT_BYTES = 16 << 20, /* of one program; the rest is dropped, with a notice */
    TTG_MAX_FINDINGS = 200,
    TTG_STALL_SECONDS = 20, /* without a timeout, how long a program may go without changing anything */
};
