/* The daemon's own end is clean, and its socket is its own. */
#include "tests/robust/faults.h"
#include "tests/robust/observe.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A segment that has no name cannot outlive the processes that map it. */
static void assert_segments_are_nameless(pid_t pid)
{
    const char *maps = RUN("grep", " rw-s ", test_format("/proc/%d/maps", pid))->out;
    cr_assert_str_not_empty(maps);
    for (const char *end; (end = strchr(maps, '\n')); maps = end + 1)
        cr_assert_eq(strncmp(end - strlen("(deleted)"), "(deleted)", strlen("(deleted)")), 0, "%s", maps);
}

static struct test_daemon *end_during(enum fault_kind kind, int signal)
{
    struct test_daemon *server = test_daemon_start(NULL, "2x2");
    struct ttgrid_device *idle = test_connect(server);
    write_fault_job(kind);
    struct test_process *client = start_fault_job();
    struct children workers = children_of(server->process->pid);
    cr_assert_geq(workers.count, 4);
    assert_segments_are_nameless(server->process->pid);

    kill(server->process->pid, signal);
    cr_assert_eq(test_wait(client, 30)->status, 3, "%s", client->err);
    cr_assert_not_null(strstr(client->out, "\"ok\": false"));
    test_wait(server->process, 30);
    await_all_ended(&workers);
    const char *status;
    cr_assert_eq(ttgrid_device_status(idle, &status), TTGRID_UNAVAILABLE);
    return server;
}

static void assert_ends_in_order(int signal)
{
    const struct test_daemon *server = end_during(FAULT_DEAF, signal);
    cr_assert_eq(server->process->status, 0, "%s", server->process->err);
    cr_assert_neq(access(server->socket, F_OK), 0, "the socket remains");
}

Test(ending, by_sigterm_leaves_nothing) { assert_ends_in_order(SIGTERM); }
Test(ending, by_sigint_leaves_nothing) { assert_ends_in_order(SIGINT); }
Test(ending, by_sighup_leaves_nothing) { assert_ends_in_order(SIGHUP); }

static struct test_process *spawn_daemon_at(const char *socket)
{
    return test_spawn((const char *const[]){test_build_path("ttgrid"), "--grid", "1x1", "--socket", socket, NULL});
}

Test(ending, by_sigkill_leaves_only_a_socket_that_the_next_daemon_replaces)
{
    const struct test_daemon *server = end_during(FAULT_DEAF, SIGKILL);
    cr_assert_eq(SUBMIT("status")->status, 3);
    spawn_daemon_at(server->socket);
    AWAIT(SUBMIT("status")->status == 0);
    assert_sound(test_connect(server));
}

Test(ending, by_sigkill_takes_even_a_stopped_worker)
{
    struct test_daemon *server = test_daemon_start(NULL, "2x1");
    struct children workers = children_of(server->process->pid);
    kill(server->process->pid, SIGSTOP);
    kill(workers.pids[0], SIGSTOP);
    kill(server->process->pid, SIGKILL);
    await_all_ended(&workers);
}

Test(ending, of_a_client_ends_its_private_daemon)
{
    setenv("XDG_RUNTIME_DIR", test_path(""), 1);
    write_fault_job(FAULT_DEAF);
    struct test_process *client = test_spawn(
        (const char *const[]){test_build_path("ttgrid-submit"), "run", "fault.json", "--device-grid", "2x1", NULL});
    AWAIT(strstr(test_read_file(client->out_path, NULL), "started"));
    struct children daemons = children_of(client->pid);
    cr_assert_eq(daemons.count, 1);
    struct children workers = children_of(daemons.pids[0]);
    cr_assert_geq(workers.count, 2);
    kill(client->pid, SIGKILL);
    await_all_ended(&daemons);
    await_all_ended(&workers);
}

Test(socket, that_is_live_is_never_taken_over)
{
    const struct test_daemon *first = test_daemon_start(NULL, "2x1");
    struct test_process *second = test_wait(spawn_daemon_at(first->socket), 60);
    cr_assert(second->status != 0 && strstr(second->err, first->socket), "%d: %s", second->status, second->err);
    cr_assert_eq(ttgrid_device_get(test_connect(first), TTGRID_DAEMON_PID), (uint64_t)first->process->pid);
}

Test(socket, goes_to_exactly_one_of_the_daemons_that_start_together)
{
    enum { RIVALS = 4 };
    struct test_daemon *stale = test_daemon_start(NULL, "1x1");
    kill(stale->process->pid, SIGKILL);
    test_wait(stale->process, 30);
    pid_t rivals[RIVALS];
    for (size_t i = 0; i < RIVALS; i++)
        rivals[i] = spawn_daemon_at(stale->socket)->pid;
    AWAIT(is_running(rivals[0]) + is_running(rivals[1]) + is_running(rivals[2]) + is_running(rivals[3]) <= 1);
    AWAIT(SUBMIT("status")->status == 0);
}

Test(socket, path_that_holds_a_file_is_left_alone)
{
    const char *path = test_write_file("notes.txt", "precious");
    cr_assert_neq(test_wait(spawn_daemon_at(path), 60)->status, 0);
    cr_assert_str_eq(test_read_file(path, NULL), "precious");
}

Test(socket, of_a_successor_survives_the_end_of_the_first_daemon)
{
    const struct test_daemon *first = test_daemon_start(NULL, "1x1");
    cr_assert_eq(unlink(first->socket), 0);
    spawn_daemon_at(first->socket);
    AWAIT(access(first->socket, F_OK) == 0);
    kill(first->process->pid, SIGTERM);
    test_wait(first->process, 30);
    cr_assert_eq(SUBMIT("status")->status, 0);
}
