/* Holding a core until a debugger has attached to its worker. */
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/worker.h"

enum { POLL_US = 50000 };

/* Of this thread: a debugger attaches to the main one first, and the kernel could be over before it has the others. */
static bool is_traced(void)
{
    FILE *status = fopen("/proc/thread-self/status", "re");
    if (!status)
        return false;
    char line[256];
    char first_digit = '0';
    while (fgets(line, sizeof line, status) && sscanf(line, "TracerPid: %c", &first_digit) != 1)
        continue;
    fclose(status);
    return first_digit != '0';
}

void ttg_await_debugger(struct ttg_thread *thread)
{
    /* Yama otherwise lets only an ancestor attach. The debugger still has to be the same user's. */
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    char text[128];
    int length = snprintf(text, sizeof text, TTG_DEBUGGER_PROMPT "%d\n", getpid());
    ttg_print(thread, text, (size_t)length);
    while (!is_traced()) {
        if (atomic_load(&thread->view.block->stop))
            ttg_leave(thread, TTG_STOPPED);
        usleep(POLL_US);
    }
}
