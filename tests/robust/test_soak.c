/* Eight clients run seeded jobs against one daemon, one in five with a fault. */
#include "tests/robust/faults.h"
#include "tests/robust/observe.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CLIENTS = 8, SHORT_RUN_JOBS = 100, PATIENCE_SECONDS = 120, WORKERS = 4 };
/* Beside the kernels' faults there is the client's own. */
enum { CLIENT_KILLED = FAULT_KINDS, ALL_FAULTS };

/* Shared with the clients, which are processes. */
struct tally {
    _Atomic unsigned next_job, sound, faulted[ALL_FAULTS], wrong;
    unsigned end_job, seed;
};

static void complain(struct tally *tally, unsigned job, const char *what, const char *detail)
{
    fprintf(stderr, "job %u of seed %u: %s: %s\n", job, tally->seed, what, detail);
    tally->wrong++;
}

static void die_now(void *context, const char *text)
{
    (void)context, (void)text;
    raise(SIGKILL);
}

static void run_faulty_job(struct ttgrid_device *device, struct tally *tally, unsigned job, uint32_t seed)
{
    unsigned kind = job / 5 % ALL_FAULTS;
    tally->faulted[kind]++;
    if (kind == CLIENT_KILLED) {
        ttgrid_device_on_output(device, die_now, NULL);
        kind = FAULT_PRINT_FLOOD;
    }
    struct ttgrid_result *result = ttgrid_result_new();
    enum ttgrid_status status = run_fault(device, kind, seed, result);
    bool failed = status == TTGRID_FAULT || (status == TTGRID_OK && kind == FAULT_CONTROL_SCRIBBLE);
    if (!failed || (faults[kind].code && strcmp(first_error(result), faults[kind].code) != 0))
        complain(tally, job, faults[kind].name, ttgrid_result_render(result, TTGRID_AS_JSON));
    ttgrid_result_free(result);
}

static _Noreturn void be_a_client(struct tally *tally)
{
    struct ttgrid_device *device;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ttgrid_device_open(NULL, &device) != TTGRID_OK) {
        complain(tally, tally->next_job, "opening", ttgrid_error());
        _exit(0);
    }
    uint32_t mine = (uint32_t)getpid();
    const struct ttgrid_tensor *in_dram = seeded_tensor(device, TTGRID_DRAM, mine);
    struct ttgrid_tensor *in_l1 = seeded_tensor(device, TTGRID_L1, mine);
    for (unsigned job; (job = tally->next_job++) < tally->end_job;) {
        uint32_t seed = test_random(&(struct test_rng){(uint64_t)tally->seed << 32 | job});
        if (!holds_seeded_values(in_dram, mine) || !holds_seeded_values(in_l1, mine))
            complain(tally, job, "a kept tensor", "its values changed");
        if (job % 5 == 0) {
            ttgrid_tensor_free(in_l1); /* a client's own scribble may ruin it */
            run_faulty_job(device, tally, job, seed);
            in_l1 = seeded_tensor(device, TTGRID_L1, mine);
            continue;
        }
        const char *problem = run_sound_job(device, seed);
        if (problem)
            complain(tally, job, "a sound job", problem);
        else
            tally->sound++;
    }
    _exit(0);
}

/* Keeps eight clients going until the jobs from first up to end are done. */
static void run_jobs(struct tally *tally, unsigned first, unsigned end)
{
    pid_t clients[CLIENTS] = {0};
    tally->next_job = first;
    tally->end_job = end;
    unsigned seen = first;
    double deadline = test_now() + (double)PATIENCE_SECONDS;
    for (unsigned alive = 1; alive > 0; usleep(5000)) {
        alive = 0;
        for (pid_t *client = clients; client < clients + CLIENTS; client++) {
            int status;
            if (*client && waitpid(*client, &status, WNOHANG) == *client) {
                cr_assert(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL), "a client crashed");
                *client = 0;
            }
            if (!*client && tally->next_job < end && tally->wrong == 0 && (*client = fork()) == 0)
                be_a_client(tally);
            alive += *client != 0;
        }
        if (seen != tally->next_job)
            deadline = test_now() + (double)PATIENCE_SECONDS;
        seen = tally->next_job;
        cr_assert_lt(test_now(), deadline, "the clients hang near job %u", seen);
    }
}

struct footprint {
    size_t descriptors;
    long private_kib, threads;
};

static struct footprint settled_footprint(const struct test_daemon *server, struct ttgrid_device *observer)
{
    pid_t pid = server->process->pid;
    AWAIT(daemon_figure(observer, "clients") == 1 && daemon_figure(observer, "jobs_queued") == 0);
    assert_sound(observer);
    AWAIT(daemon_figure(observer, "workers") == WORKERS && children_of(pid).count == WORKERS);
    return (struct footprint){descriptor_count(pid), status_kib(pid, "RssAnon"), status_kib(pid, "Threads")};
}

Test(soak, gives_no_wrong_result_and_the_daemon_does_not_grow)
{
    unsigned jobs = (unsigned)test_rounds(SHORT_RUN_JOBS), warm_up = jobs / 2 < 400 ? jobs / 2 : 400;
    struct tally *tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(tally, MAP_FAILED);
    tally->seed = (unsigned)test_first_seed(1);
    const struct test_daemon *server = test_daemon_start(NULL, "2x2");
    struct ttgrid_device *observer = test_connect(server);

    run_jobs(tally, 0, warm_up);
    struct footprint before = settled_footprint(server, observer);
    run_jobs(tally, warm_up, jobs);
    struct footprint after = settled_footprint(server, observer);

    unsigned faulted = 0;
    for (unsigned kind = 0; kind < ALL_FAULTS; kind++)
        faulted += tally->faulted[kind];
    printf("soak: %u sound jobs, %u faults (%u clients killed), %u wrong, %ld workers replaced\n"
           "soak: after job %u and at the end, the daemon has %zu and %zu descriptors, %ld and %ld threads, %ld and "
           "%ld KiB\n",
           tally->sound, faulted, tally->faulted[CLIENT_KILLED], tally->wrong,
           daemon_figure(observer, "workers_replaced"), warm_up, before.descriptors, after.descriptors, before.threads,
           after.threads, before.private_kib, after.private_kib);
    cr_assert_eq(tally->wrong, 0);
    cr_assert_eq(tally->sound + faulted, jobs);
    cr_assert_leq(after.descriptors, before.descriptors);
#ifndef __SANITIZE_ADDRESS__ /* which keeps freed memory on purpose, and reports leaks itself */
    cr_assert_leq(after.private_kib, before.private_kib + 4096);
#endif
    kill(server->process->pid, SIGTERM);
    cr_assert_eq(test_wait(server->process, 60)->status, 0, "%s", server->process->err);
}
