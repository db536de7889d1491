#include "client/metal/builds/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "proto/shared/futex.h"

#define QUIET_SECONDS 1.0

void ttg_build_progress_show(struct ttg_build_progress *progress, const char *operation)
{
    const double now = ttg_now_seconds();
    if (progress->since == 0)
        progress->since = now;
    const char *terminal = getenv("TERM");
    if (now - progress->since < QUIET_SECONDS || !isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return;
    fprintf(stderr, "\rttgrid: compiling the kernels of %.40s, %.0f s\033[K", operation ? operation : "a program",
            now - progress->since);
    progress->shown = true;
}

void ttg_build_progress_clear(struct ttg_build_progress *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
    *progress = (struct ttg_build_progress){0};
}
