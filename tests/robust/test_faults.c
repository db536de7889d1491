/* A fault ends one job: its client gets the finding, other clients' tensors are intact, and the next job is right. */
#include "tests/robust/faults.h"
#include "tests/robust/observe.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct test_daemon *server;
static struct ttgrid_device *culprit, *bystander;
static struct ttgrid_tensor *kept[2];

static void set_up(void)
{
    server = test_daemon_start(NULL, "2x2");
    culprit = test_connect(server);
    bystander = test_connect(server);
    kept[0] = test_defer(test_free_tensor, seeded_tensor(bystander, TTGRID_DRAM, 1));
    kept[1] = test_defer(test_free_tensor, seeded_tensor(bystander, TTGRID_L1, 2));
}

static void assert_unharmed(void)
{
    cr_assert(holds_seeded_values(kept[0], 1) && holds_seeded_values(kept[1], 2), "another client's tensor changed");
    assert_sound(culprit);
    assert_sound(bystander);
    AWAIT(daemon_figure(bystander, "workers") == 4);
    AWAIT(children_of(server->process->pid).count == 4);
}

static struct ttgrid_result *assert_fault_ends_one_job(enum fault_kind kind, uint32_t seed)
{
    struct ttgrid_result *result = test_result();
    enum ttgrid_status status = run_fault(culprit, kind, seed, result);
    const char *text = ttgrid_result_render(result, TTGRID_AS_TEXT);
    cr_assert(status == TTGRID_FAULT || (status == TTGRID_OK && kind == FAULT_CONTROL_SCRIBBLE),
              "%s, seed %u: status %d: %s\n%s", faults[kind].name, seed, status, ttgrid_error(), text);
    if (faults[kind].code)
        cr_assert_str_eq(first_error(result), faults[kind].code, "%s:\n%s", faults[kind].name, text);
    assert_unharmed();
    return result;
}

static void assert_fault_has_its_line(enum fault_kind kind, uint32_t seed)
{
    const struct ttgrid_finding *finding = test_finding(assert_fault_ends_one_job(kind, seed), faults[kind].code);
    uint32_t line = 0;
    cr_assert(ttgrid_finding_site_at(finding, 0, NULL, &line, NULL) && line == fault_line(kind), "line %u: %s", line,
              ttgrid_finding_message(finding));
}

/* Each runs without the analysis and with it. */
#define FAULT(name, check, kind)                                                                                       \
    Test(fault, name, .init = set_up)                                                                                  \
    {                                                                                                                  \
        check(kind, 0);                                                                                                \
        check(kind, 48);                                                                                               \
    }

FAULT(a_wild_pointer, assert_fault_has_its_line, FAULT_WILD_POINTER)
FAULT(a_stack_overflow, assert_fault_ends_one_job, FAULT_STACK_OVERFLOW)
FAULT(a_trap, assert_fault_has_its_line, FAULT_TRAP)
FAULT(a_call_of_exit, assert_fault_has_its_line, FAULT_EXIT)
FAULT(an_exit_without_handlers, assert_fault_ends_one_job, FAULT_QUICK_EXIT)
FAULT(a_call_of_abort, assert_fault_has_its_line, FAULT_ABORT)
FAULT(a_failed_assertion, assert_fault_has_its_line, FAULT_ASSERT)
FAULT(a_hang, assert_fault_has_its_line, FAULT_HANG)
FAULT(a_spin, assert_fault_has_its_line, FAULT_SPIN)
FAULT(a_kernel_with_signals_blocked, assert_fault_ends_one_job, FAULT_DEAF)
FAULT(a_sleep, assert_fault_ends_one_job, FAULT_SLEEP)
FAULT(a_flood_of_prints, assert_fault_ends_one_job, FAULT_PRINT_FLOOD)
FAULT(a_flood_of_transfers, assert_fault_ends_one_job, FAULT_NOC_FLOOD)
FAULT(a_killed_worker, assert_fault_ends_one_job, FAULT_WORKER_KILLED)
FAULT(a_stopped_worker, assert_fault_ends_one_job, FAULT_WORKER_STOPPED)

Test(fault, scribbles_on_l1, .init = set_up)
{
    for (uint32_t seed = 0; seed < 4; seed++)
        assert_fault_ends_one_job(FAULT_L1_SCRIBBLE, seed * 17);
}

Test(fault, scribbles_on_the_control_block, .init = set_up)
{
    for (uint32_t seed = 0; seed < 64; seed += 5)
        assert_fault_ends_one_job(FAULT_CONTROL_SCRIBBLE, seed);
}

Test(idle_worker, that_is_killed_is_replaced_before_the_next_job, .init = set_up)
{
    assert_sound(culprit);
    kill(children_of(server->process->pid).pids[0], SIGKILL);
    AWAIT(daemon_figure(bystander, "workers_replaced") == 1);
    assert_unharmed();
}

Test(idle_worker, that_is_stopped_is_replaced_before_the_next_job, .init = set_up)
{
    assert_sound(culprit);
    kill(children_of(server->process->pid).pids[0], SIGSTOP);
    AWAIT(strstr(RUN("cat", test_format("/proc/%d/stat", children_of(server->process->pid).pids[0]))->out, ") T "));
    assert_unharmed();
    cr_assert_eq(daemon_figure(bystander, "workers_replaced"), 1);
}

Test(client, that_is_killed_while_its_kernel_spins_loses_its_job, .init = set_up)
{
    write_fault_job(FAULT_SPIN);
    kill(start_fault_job()->pid, SIGKILL);
    assert_unharmed();
    AWAIT(daemon_figure(bystander, "clients") == 2);
}

Test(client, that_is_interrupted_in_the_queue_leaves_the_running_job_alone, .init = set_up)
{
    write_fault_job(FAULT_SLEEP);
    struct test_process *running = start_fault_job();
    struct test_process *queued =
        test_spawn((const char *const[]){test_build_path("ttgrid-submit"), "run", "fault.json", NULL});
    AWAIT(daemon_figure(bystander, "jobs_queued") == 2);
    kill(queued->pid, SIGINT);
    cr_assert_eq(test_wait(queued, 30)->status, 130, "%s", queued->err);
    cr_assert_eq(daemon_figure(bystander, "jobs_queued"), 1);
    kill(running->pid, SIGINT);
    cr_assert_eq(test_wait(running, 30)->status, 130, "%s", running->err);
    assert_unharmed();
}

Test(client, may_be_killed_at_any_moment, .init = set_up)
{
    cr_assert_eq(RUN("cp", test_source_path("examples/tutorial/data/x.npy"), "a.npy")->status, 0);
    test_write_file("job.json",
                    "{\"tensors\": {\"a\": {\"file\": \"a.npy\"}, \"c\": {\"save\": \"c.npy\"}}, \"steps\": "
                    "[{\"op\": \"matmul\", \"inputs\": {\"a\": \"a\", \"b\": \"a\"}, \"output\": \"c\"}]}");
    double start = test_now();
    cr_assert_eq(SUBMIT("run", "job.json")->status, 0);
    double whole = test_now() - start;
    for (unsigned step = 0; step < 24; step++) {
        struct test_process *client =
            test_spawn((const char *const[]){test_build_path("ttgrid-submit"), "run", "job.json", NULL});
        usleep((useconds_t)(whole * 1e6 * step / 24));
        kill(client->pid, SIGKILL);
        test_wait(client, 30);
    }
    AWAIT(daemon_figure(bystander, "clients") == 2);
    assert_unharmed();
}

Test(client, that_stops_reading_a_flood_of_prints_holds_up_nobody, .init = set_up)
{
    write_fault_job(FAULT_PRINT_FLOOD);
    struct test_process *client = test_spawn((const char *const[]){test_build_path("ttgrid-submit"), "run",
                                                                   "fault.json", "--json", "--timeout", "0.4", NULL});
    AWAIT(strstr(test_read_file(client->err_path, NULL), "started"));
    kill(client->pid, SIGSTOP);
    assert_unharmed();
    kill(client->pid, SIGCONT);
    cr_assert_eq(test_wait(client, 60)->status, 1);
    cr_assert_not_null(strstr(client->out, "\"timeout\""), "%s", client->out);
    cr_assert_lt(strlen(client->err), 32 << 20, "prints have a limit");
}

static void set_up_with_a_compiler_that_hangs(const char *seconds)
{
    cr_assert_eq(
        chmod(test_write_file("cc", test_format("#!/bin/sh\necho $$ >%s\nexec sleep 600\n", test_path("pid"))), 0700),
        0);
    test_write_file("pid", "");
    setenv("TTGRID_CC", test_path("cc"), 1);
    setenv("TTGRID_COMPILE_TIMEOUT", seconds, 1);
    set_up();
    write_fault_job(FAULT_HANG);
}

static pid_t await_compiler(void)
{
    AWAIT(test_read_file(test_path("pid"), NULL)[0]);
    return (pid_t)strtol(test_read_file(test_path("pid"), NULL), NULL, 10);
}

Test(compiler, that_hangs_is_ended_at_its_time_limit)
{
    set_up_with_a_compiler_that_hangs("0.5");
    struct test_process *client = SUBMIT("run", "fault.json");
    cr_assert(client->status == 1 && strstr(client->err, "fault.c"), "%d: %s", client->status, client->err);
    assert_unharmed();
}

Test(compiler, that_hangs_holds_up_nobody_and_ends_with_its_client)
{
    set_up_with_a_compiler_that_hangs("600");
    struct test_process *client =
        test_spawn((const char *const[]){test_build_path("ttgrid-submit"), "run", "fault.json", NULL});
    pid_t compiler = await_compiler();
    assert_sound(bystander);
    kill(client->pid, SIGKILL);
    AWAIT(!is_running(compiler));
    assert_unharmed();
}

Test(compiler, that_hangs_ends_with_the_daemon)
{
    set_up_with_a_compiler_that_hangs("600");
    test_spawn((const char *const[]){test_build_path("ttgrid-submit"), "run", "fault.json", NULL});
    pid_t compiler = await_compiler();
    kill(server->process->pid, SIGKILL);
    AWAIT(!is_running(compiler));
}
