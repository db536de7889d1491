/* A connection to a daemon, and this client's memory on its chip. */
#pragma once
#include "chip/arch.h"
#include "client/lib/private_daemon.h"
#include "client/lib/status.h"
#include "proto/wire/ttgrid.pb-c.h"

struct ttg_allocation;
struct ttg_known_modules;

struct ttgrid_device {
    int socket;                         /* -1 in a forked child, as cancel_fd is */
    int cancel_fd;                      /* an eventfd that is readable while a cancellation is pending */
    pid_t owner;                        /* the one process that may use the device */
    bool lost;                          /* the daemon was given up */
    struct ttgrid_device *next_guarded; /* the list of forks.c */
    uint32_t daemon_pid;
    struct ttg_private_daemon private_daemon;
    struct ttg_chip chip;
    uint32_t l1_first_free; /* that of the tree that it was opened with */
    uint8_t *l1, *dram;
    struct ttg_allocation *buffers;          /* a list */
    struct ttg_known_modules *known_modules; /* or NULL, to ask for every module */
    char *status_json;
    ttgrid_progress_fn *on_progress;
    ttgrid_output_fn *on_output;
    void *progress_context, *output_context;
};

/* Fails unless the device can be talked to. NULL is the device of a tensor that outlived it. */
enum ttgrid_status ttg_device_check(const struct ttgrid_device *device);
enum ttgrid_status ttg_check_request_size(const ProtobufCMessage *message);
enum ttgrid_status ttg_device_send(struct ttgrid_device *device, Ttg__Request *request);
/* The caller frees *reply with ttg_reply_free(). */
enum ttgrid_status ttg_device_receive(struct ttgrid_device *device, Ttg__Reply **reply);
/* Sends a request and awaits a reply of the expected kind. reply may be NULL. */
enum ttgrid_status ttg_device_ask(struct ttgrid_device *device, Ttg__Request *request, Ttg__Reply__BodyCase expected,
                                  Ttg__Reply **reply);
/* Has the daemon check a range of a DRAM bank or of a core's L1, and give it its pages. */
enum ttgrid_status ttg_device_open_raw(struct ttgrid_device *device, bool dram, uint32_t bank, uint32_t address,
                                       size_t size, bool write);
/* Gives up on the daemon for this -errno, and returns the failure. */
enum ttgrid_status ttg_device_lose(struct ttgrid_device *device, int error);

/* The failure that a reply stands for when it is not the one expected. */
enum ttgrid_status ttg_reply_failure(struct ttgrid_device *device, const Ttg__Reply *reply);
void ttg_reply_free(Ttg__Reply *reply);
