/* Requests and replies on a device's socket. */
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/lib/device.h"
#include "proto/failure_kind.h"
#include "proto/maxima.h"
#include "proto/wire/wire.h"

enum ttgrid_status ttg_device_check(const struct ttgrid_device *device)
{
    if (!device)
        return ttg_invalid("the device is closed");
    if (device->owner != getpid())
        return ttg_invalid("the device was opened by another process: open one after the fork");
    if (device->lost)
        return ttg_fail(TTGRID_UNAVAILABLE, "the connection to the daemon was lost");
    return TTGRID_OK;
}

enum ttgrid_status ttg_device_lose(struct ttgrid_device *device, int error)
{
    shutdown(device->socket, SHUT_RDWR);
    device->lost = true;
    char last_words[TTG_ERROR_MAX / 2];
    ttg_private_daemon_last_words(&device->private_daemon, last_words, sizeof last_words);
    const char *cause = error == -ECONNRESET || error == -EPIPE ? "it has ended"
                        : error == -EAGAIN                      ? "it does not answer"
                                                                : strerror(-error);
    return ttg_fail(TTGRID_UNAVAILABLE, "the connection to the daemon was lost: %s",
                    last_words[0] ? last_words : cause);
}

enum ttgrid_status ttg_check_request_size(const ProtobufCMessage *message)
{
    const size_t size = protobuf_c_message_get_packed_size(message);
    if (size > TTG_MAX_REQUEST_BYTES)
        return ttg_invalid("the program takes %zu bytes to describe, and the limit is %d", size, TTG_MAX_REQUEST_BYTES);
    return TTGRID_OK;
}

enum ttgrid_status ttg_device_send(struct ttgrid_device *device, Ttg__Request *request)
{
    enum ttgrid_status status = ttg_device_check(device);
    if (status != TTGRID_OK)
        return status;
    request->version = TTG_PROTOCOL_VERSION;
    if ((status = ttg_check_request_size(&request->base)) != TTGRID_OK)
        return status;
    int error = ttg_frame_send(device->socket, &request->base, NULL, 0);
    return error == 0 ? TTGRID_OK : ttg_device_lose(device, error);
}

enum ttgrid_status ttg_device_receive(struct ttgrid_device *device, Ttg__Reply **reply)
{
    ProtobufCMessage *message;
    int error = ttg_frame_receive(device->socket, &ttg__reply__descriptor, &message, NULL, 0);
    if (error != 0)
        return ttg_device_lose(device, error);
    *reply = (Ttg__Reply *)message;
    return TTGRID_OK;
}

void ttg_reply_free(Ttg__Reply *reply) { ttg__reply__free_unpacked(reply, NULL); }

enum ttgrid_status ttg_reply_failure(struct ttgrid_device *device, const Ttg__Reply *reply)
{
    if (reply->body_case != TTG__REPLY__BODY_FAILURE)
        return ttg_device_lose(device, -EPROTO);
    ttg_set_error("%s", reply->failure->message);
    switch (reply->failure->kind) {
    case TTG_BAD_INPUT:
    case TTG_DEVICE_FULL:
        return TTGRID_INVALID;
    case TTG_COMPILE_ERROR:
        return TTGRID_FAULT;
    case TTG_CANCELLED:
        return TTGRID_CANCELLED;
    default:
        return TTGRID_UNAVAILABLE;
    }
}

enum ttgrid_status ttg_device_ask(struct ttgrid_device *device, Ttg__Request *request, Ttg__Reply__BodyCase expected,
                                  Ttg__Reply **reply)
{
    Ttg__Reply *answer = NULL;
    enum ttgrid_status status = ttg_device_send(device, request);
    if (status != TTGRID_OK || (status = ttg_device_receive(device, &answer)) != TTGRID_OK)
        return status;
    if (answer->body_case != expected)
        status = ttg_reply_failure(device, answer);
    if (status == TTGRID_OK && reply)
        *reply = answer;
    else
        ttg_reply_free(answer);
    return status;
}
