#include "proto/wire/descriptors.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(TTG_MAX_PASSED_FDS * sizeof(int))];
};

int ttg_send_all(int socket, const void *bytes, size_t size, const int *fds, size_t fd_count)
{
    if (fd_count > TTG_MAX_PASSED_FDS)
        return -EINVAL;
    for (size_t sent = 0; sent < size;) {
        union control control = {0};
        struct iovec part = {(uint8_t *)bytes + sent, size - sent};
        struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
        if (sent == 0 && fd_count > 0) {
            control.header = (struct cmsghdr){
                .cmsg_len = CMSG_LEN(fd_count * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
            memcpy(control.bytes + CMSG_LEN(0), fds, fd_count * sizeof(int));
            message.msg_control = &control;
            message.msg_controllen = CMSG_SPACE(fd_count * sizeof(int));
        }
        ssize_t count = sendmsg(socket, &message, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return -errno;
        sent += count < 0 ? 0 : (size_t)count;
    }
    return 0;
}

static void take_descriptors(const struct msghdr *message, int *fds, size_t fd_count)
{
    const struct cmsghdr *header = CMSG_FIRSTHDR(message);
    if (!header || header->cmsg_type != SCM_RIGHTS)
        return;
    for (size_t i = 0; i < (header->cmsg_len - CMSG_LEN(0)) / sizeof(int); i++) {
        int fd;
        memcpy(&fd, CMSG_DATA(header) + i * sizeof fd, sizeof fd);
        if (i < fd_count && fds[i] < 0)
            fds[i] = fd;
        else
            close(fd);
    }
}

int ttg_receive_all(int socket, void *bytes, size_t size, int *fds, size_t fd_count)
{
    for (size_t i = 0; i < fd_count; i++)
        fds[i] = -1;
    int err = 0;
    for (size_t received = 0; received < size && err == 0;) {
        union control control;
        struct iovec part = {(uint8_t *)bytes + received, size - received};
        struct msghdr message = {
            .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
        ssize_t count = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
        if (count > 0) {
            take_descriptors(&message, fds, fd_count);
            received += (size_t)count;
            err = message.msg_flags & MSG_CTRUNC ? -EMFILE : 0;
        } else if (count == 0) {
            err = -ECONNRESET;
        } else if (errno != EINTR) {
            err = -errno;
        }
    }
    for (size_t i = 0; i < fd_count && err < 0; i++) {
        if (fds[i] >= 0)
            close(fds[i]);
        fds[i] = -1;
    }
    return err;
}
