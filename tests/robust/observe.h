/* A daemon as /proc shows it. */
#pragma once
#include "tests/support/support.h"

enum { MOST_CHILDREN = 256 };

struct children {
    pid_t pids[MOST_CHILDREN];
    size_t count;
};
struct children children_of(pid_t parent);

/* A zombie has ended. */
bool is_running(pid_t pid);
size_t descriptor_count(pid_t pid);
/* A figure in KiB from /proc/PID/status, such as "RssAnon". */
long status_kib(pid_t pid, const char *key);
/* An integer from the daemon's own status, such as "clients". */
long daemon_figure(struct ttgrid_device *device, const char *key);

#define AWAIT(condition)                                                                                               \
    for (double deadline_ = test_now() + 60; !(condition); usleep(2000))                                               \
    cr_assert_lt(test_now(), deadline_, "waited in vain for %s", #condition)

void await_all_ended(const struct children *children);
/* Starts ttgrid-submit on fault.json, and waits until its kernel runs. */
struct test_process *start_fault_job(void);

#define assert_sound(device)                                                                                           \
    do {                                                                                                               \
        const char *problem_ = run_sound_job(device, __LINE__);                                                        \
        cr_assert_null(problem_, "%s", problem_);                                                                      \
    } while (0)
