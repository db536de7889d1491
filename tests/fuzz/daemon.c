/* Any bytes as a client's messages, through a real connection: framing, allocation, planning and the reply. */
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "compiler/build.h"
#include "daemon/server/server.h"
#include "proto/wire/wire.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_BYTES = 32 << 10, MOST_RESERVED = 1 << 20 };

/* Nothing is compiled or launched, and the host seems small. NOLINTBEGIN(bugprone-reserved-identifier)
 */
bool __wrap_ttg_build_run(struct ttg_build *build, const struct ttg_kernel_description *kernels, size_t count,
                          struct ttg_failure *failure)
{
    (void)build, (void)kernels, (void)count;
    return ttg_refuse(failure, TTG_HOST_SHORTAGE, "there is no compiler");
}

bool __wrap_ttg_grid_mend(struct ttg_grid *grid, struct ttg_failure *failure)
{
    (void)grid;
    return ttg_refuse(failure, TTG_HOST_SHORTAGE, "there are no workers");
}

int __wrap_ttg_shm_reserve(const struct ttg_shm *shm, size_t offset, size_t size)
{
    REQUIRE(offset <= shm->size / 2 && size <= shm->size / 2 - offset);
    return size > MOST_RESERVED ? -ENOSPC : 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static struct ttg_server server;

static void start_server(void)
{
    signal(SIGPIPE, SIG_IGN);
    server.grid = (struct ttg_grid){.loop = &server.loop, .resources = FUZZ_FILES};
    REQUIRE(ttg_chip_init(&server.grid.chip, ttg_arch_find("wormhole"), (struct ttg_xy){2, 2}));
    REQUIRE(uv_loop_init(&server.loop) == 0 && ttg_queue_open(&server.queue, &server.grid) == 0);
}

static void send_request(int socket, Ttg__Request request)
{
    request.version = TTG_PROTOCOL_VERSION;
    REQUIRE(ttg_frame_send(socket, &request.base, NULL, 0) == 0);
}

/* Opens the device and makes tensors 1 to 3, one in each kind of memory. */
static void send_prelude(int socket)
{
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_OPEN;
    request.open = &(Ttg__Empty)TTG__EMPTY__INIT;
    send_request(socket, request);
    Ttg__Buffer buffer = TTG__BUFFER__INIT;
    buffer.page_bytes = 2048;
    buffer.pages_high = buffer.pages_wide = buffer.shard_high = buffer.shard_wide = buffer.n_cores = 1;
    buffer.cores = &(uint32_t){0};
    request.body_case = TTG__REQUEST__BODY_ALLOCATE;
    request.allocate = &buffer;
    for (buffer.memory = 0; buffer.memory <= TTG_L1_SHARDED; buffer.memory++)
        send_request(socket, request);
}

static void converse(const uint8_t *data, size_t size, bool as_one_message)
{
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    if (as_one_message) {
        send_prelude(ends[0]);
        REQUIRE(write(ends[0], &(uint32_t){(uint32_t)size}, TTG_FRAME_HEADER_BYTES) == TTG_FRAME_HEADER_BYTES);
    }
    REQUIRE(write(ends[0], data, size) == (ssize_t)size && shutdown(ends[0], SHUT_WR) == 0);
    ttg_client_accept(&server, ends[1]);
    while (server.client_count > 0)
        uv_run(&server.loop, UV_RUN_ONCE);
    REQUIRE(server.queue.count == 0);
    close(ends[0]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!server.grid.loop)
        start_server();
    if (size <= MOST_BYTES) {
        converse(data, size, false);
        converse(data, size, true);
    }
    return 0;
}
