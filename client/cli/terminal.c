#include "client/cli/terminal.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "proto/shared/futex.h"

#define QUIET_SECONDS 0.5 /* a run shorter than this shows no progress */

static volatile sig_atomic_t interrupted;
static struct ttgrid_device *_Atomic device;
static double start_time;
static bool progress_shown;

static void on_interrupt(int number)
{
    (void)number;
    struct ttgrid_device *open = device;
    interrupted = 1;
    if (open)
        ttgrid_device_cancel(open);
}

static void on_failed_write(int number) { (void)number; }

void ttg_terminal_catch_signals(void)
{
    /* No SA_RESTART, so that a wait for a pipe ends too. */
    struct sigaction interrupt = {.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &interrupt, NULL);
    sigaction(SIGTERM, &interrupt, NULL);
    /* The write then reports its error. SIG_IGN would pass to a private daemon and its compilers. */
    struct sigaction failed_write = {.sa_handler = on_failed_write, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &failed_write, NULL);
    sigaction(SIGXFSZ, &failed_write, NULL);
}

bool ttg_terminal_interrupted(void) { return interrupted; }

static void clear_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

static void show_progress(void *context, uint32_t cores_done, uint32_t cores)
{
    const struct ttg_session *session = context;
    double seconds = ttg_now_seconds() - start_time;
    if (seconds < QUIET_SECONDS)
        return;
    char step[64] = "", state[64] = "compiling, or waiting for the daemon";
    if (session->job.step_count > 1)
        snprintf(step, sizeof step, "step %zu of %zu: ", session->run.step + 1, session->job.step_count);
    if (cores > 0)
        snprintf(state, sizeof state, "running, %u of %u cores done", cores_done, cores);
    fprintf(stderr, "\r%s%s, %.1f s\033[K", step, state, seconds);
    progress_shown = true;
}

static void show_output(void *context, const char *text)
{
    const struct ttg_session *session = context;
    FILE *stream = session->json ? stderr : stdout;
    clear_progress();
    fputs(text, stream);
    fflush(stream);
}

void ttg_terminal_attach(struct ttg_session *session)
{
    const char *terminal = getenv("TERM");
    bool dumb = terminal && strcmp(terminal, "dumb") == 0;
    start_time = ttg_now_seconds();
    if (isatty(STDERR_FILENO) && !dumb && !ttg_option_is_on(&session->line, "quiet") &&
        !ttg_option_text(&session->line, "debug_core"))
        ttgrid_device_on_progress(session->run.device, show_progress, session);
    ttgrid_device_on_output(session->run.device, show_output, session);
    device = session->run.device;
    if (interrupted)
        ttgrid_device_cancel(session->run.device);
}

void ttg_terminal_detach(void)
{
    device = NULL;
    clear_progress();
}
