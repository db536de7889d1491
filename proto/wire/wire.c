#include "proto/wire/wire.h"

#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "proto/maxima.h"
#include "proto/wire/descriptors.h"

void ttg_default_socket(char path[TTG_SOCKET_PATH_BYTES])
{
    const char *folder = getenv("XDG_RUNTIME_DIR");
    if (!folder || folder[0] != '/' ||
        snprintf(path, TTG_SOCKET_PATH_BYTES, "%s/ttgrid.sock", folder) >= TTG_SOCKET_PATH_BYTES)
        snprintf(path, TTG_SOCKET_PATH_BYTES, "/tmp/ttgrid-%u.sock", geteuid());
}

int ttg_check_peer(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) < 0)
        return -errno;
    return peer.uid == geteuid() ? 0 : -EPERM;
}

int ttg_connect(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address.sun_path)
        return -ENAMETOOLONG;
    memcpy(address.sun_path, path, strlen(path));
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -errno;
    int err = connect(fd, (struct sockaddr *)&address, sizeof address) < 0 ? -errno : ttg_check_peer(fd);
    if (err < 0)
        close(fd);
    return err < 0 ? err : fd;
}

uint8_t *ttg_frame_pack(const ProtobufCMessage *message, size_t *size)
{
    size_t length = protobuf_c_message_get_packed_size(message);
    uint8_t *frame = length <= TTG_MAX_REPLY_BYTES ? malloc(TTG_FRAME_HEADER_BYTES + length) : NULL;
    if (!frame)
        return NULL;
    uint32_t header = htole32((uint32_t)length);
    memcpy(frame, &header, sizeof header);
    protobuf_c_message_pack(message, frame + TTG_FRAME_HEADER_BYTES);
    *size = TTG_FRAME_HEADER_BYTES + length;
    return frame;
}

uint32_t ttg_frame_length(const uint8_t header[TTG_FRAME_HEADER_BYTES])
{
    uint32_t length;
    memcpy(&length, header, sizeof length);
    return le32toh(length);
}

int ttg_frame_send(int socket, const ProtobufCMessage *message, const int *fds, size_t fd_count)
{
    size_t size;
    uint8_t *frame = ttg_frame_pack(message, &size);
    if (!frame)
        return -ENOMEM;
    int err = ttg_send_all(socket, frame, size, fds, fd_count);
    free(frame);
    return err;
}

static int receive_body(int socket, uint32_t length, const ProtobufCMessageDescriptor *type, ProtobufCMessage **message)
{
    if (length > TTG_MAX_REPLY_BYTES)
        return -EMSGSIZE;
    uint8_t *body = malloc(length + 1);
    if (!body)
        return -ENOMEM;
    int err = ttg_receive_all(socket, body, length, NULL, 0);
    if (err == 0) {
        *message = protobuf_c_message_unpack(type, NULL, length, body);
        err = *message ? 0 : -EPROTO;
    }
    free(body);
    return err;
}

int ttg_frame_receive(int socket, const ProtobufCMessageDescriptor *type, ProtobufCMessage **message, int *fds,
                      size_t fd_count)
{
    uint8_t header[TTG_FRAME_HEADER_BYTES];
    int err = ttg_receive_all(socket, header, sizeof header, fds, fd_count);
    if (err < 0)
        return err;
    err = receive_body(socket, ttg_frame_length(header), type, message);
    for (size_t i = 0; i < fd_count && err < 0; i++) {
        if (fds[i] >= 0)
            close(fds[i]);
        fds[i] = -1;
    }
    return err;
}
