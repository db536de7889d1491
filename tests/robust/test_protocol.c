/* Clients that do not speak the protocol well, or are not allowed to. */
#include "proto/maxima.h"
#include "proto/wire/ttgrid.pb-c.h"
#include "proto/wire/wire.h"
#include "tests/robust/faults.h"
#include "tests/robust/observe.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static struct test_daemon *server;
static struct ttgrid_device *bystander;

static void set_up(void)
{
    server = test_daemon_start(NULL, "2x1");
    bystander = test_connect(server);
}
TestSuite(protocol, .init = set_up);

/* Not ttg_connect(), which would itself refuse a daemon of another user. Returns -1 on failure. */
static int connect_plainly(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, server->socket, strlen(server->socket));
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 60}, sizeof(struct timeval));
    return fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0 ? fd : -1;
}

static Ttg__Request status_request(uint32_t version)
{
    static Ttg__Empty empty = TTG__EMPTY__INIT;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.version = version;
    request.body_case = TTG__REQUEST__BODY_STATUS;
    request.status = &empty;
    return request;
}

/* Returns the kind of the reply, and NOT_SET if the daemon hung up instead. */
static Ttg__Reply__BodyCase receive_reply(int fd)
{
    ProtobufCMessage *message;
    int err = ttg_frame_receive(fd, &ttg__reply__descriptor, &message, NULL, 0);
    if (err != 0)
        return err == -ECONNRESET ? TTG__REPLY__BODY__NOT_SET : TTG__REPLY__BODY_PRINT;
    Ttg__Reply__BodyCase kind = ((Ttg__Reply *)message)->body_case;
    protobuf_c_message_free_unpacked(message, NULL);
    return kind;
}

static Ttg__Reply__BodyCase ask_status(int fd, uint32_t version)
{
    Ttg__Request request = status_request(version);
    ttg_frame_send(fd, &request.base, NULL, 0);
    return receive_reply(fd);
}

static bool is_refusal(Ttg__Reply__BodyCase kind)
{
    return kind == TTG__REPLY__BODY_FAILURE || kind == TTG__REPLY__BODY__NOT_SET;
}

static void assert_bytes_refused(const void *bytes, size_t size)
{
    int fd = connect_plainly();
    cr_assert_eq(send(fd, bytes, size, MSG_NOSIGNAL), (ssize_t)size);
    cr_assert(is_refusal(receive_reply(fd)));
    assert_sound(bystander);
}

Test(protocol, a_message_past_the_limit_is_refused_before_it_is_sent)
{
    assert_bytes_refused(&(uint32_t){TTG_MAX_REQUEST_BYTES + 1}, sizeof(uint32_t));
}

Test(protocol, bytes_that_are_no_message_are_refused) { assert_bytes_refused("\3\0\0\0\xff\xff\xff", 7); }

Test(protocol, another_version_is_refused)
{
    cr_assert_eq(ask_status(connect_plainly(), TTG_PROTOCOL_VERSION), TTG__REPLY__BODY_STATUS);
    cr_assert_eq(ask_status(connect_plainly(), TTG_PROTOCOL_VERSION + 1), TTG__REPLY__BODY_FAILURE);
}

Test(protocol, half_a_message_holds_up_nobody)
{
    cr_assert_eq(send(connect_plainly(), "\x40\0\0\0\x08", 5, MSG_NOSIGNAL), 5);
    assert_sound(bystander);
}

Test(protocol, a_client_that_asks_and_never_reads_is_held_back_or_dropped)
{
    enum { MOST_REQUESTS = 2000000 };
    Ttg__Request request = status_request(TTG_PROTOCOL_VERSION);
    size_t size, sent = 0;
    const uint8_t *frame = test_defer(free, ttg_frame_pack(&request.base, &size));
    char *batch = test_alloc(1000 * size);
    for (size_t i = 0; i < 1000; i++)
        memcpy(batch + i * size, frame, size);
    int fd = connect_plainly();
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = 1}, sizeof(struct timeval));
    while (sent < MOST_REQUESTS && send(fd, batch, 1000 * size, MSG_NOSIGNAL) == (ssize_t)(1000 * size))
        sent += 1000;
    cr_assert_lt(sent, MOST_REQUESTS, "the daemon keeps replies without limit");
    assert_sound(bystander);
}

Test(protocol, a_client_past_the_limit_is_refused_until_another_leaves)
{
    int fd = -1;
    for (size_t i = 1; i < TTG_MAX_CLIENTS; i++) {
        fd = connect_plainly();
        cr_assert_eq(ask_status(fd, TTG_PROTOCOL_VERSION), TTG__REPLY__BODY_STATUS, "client %zu", i);
    }
    struct test_process *refused = SUBMIT("status");
    cr_assert(refused->status == 3 && strstr(refused->err, "256"), "%d: %s", refused->status, refused->err);
    close(fd);
    AWAIT(SUBMIT("status")->status == 0);
}

Test(protocol, the_socket_is_for_its_owner_alone)
{
    struct stat info;
    cr_assert(stat(server->socket, &info) == 0 && (info.st_mode & 0777) == 0600, "mode %o", info.st_mode);
}

Test(protocol, another_user_is_refused_even_if_the_socket_is_opened_to_all)
{
    enum { NOBODY = 65534, REFUSED = 0, SERVED, NO_PRIVILEGE, NOT_CONNECTED };
    cr_assert(chmod(test_path(""), 0755) == 0 && chmod(server->socket, 0666) == 0);
    pid_t child = fork();
    if (child == 0) {
        if (geteuid() == NOBODY || setuid(NOBODY) != 0)
            _exit(NO_PRIVILEGE);
        int fd = connect_plainly();
        _exit(fd < 0 ? NOT_CONNECTED : is_refusal(ask_status(fd, TTG_PROTOCOL_VERSION)) ? REFUSED : SERVED);
    }
    int status;
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    if (WEXITSTATUS(status) == NO_PRIVILEGE)
        cr_skip_test("only root can become another user");
    cr_assert_eq(WEXITSTATUS(status), REFUSED);
}
