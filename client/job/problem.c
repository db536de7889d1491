#include "client/job/problem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ttg_problem_set(struct ttg_problem *problem, enum ttgrid_status status, const char *format, ...)
{
    char text[sizeof problem->text];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    memcpy(problem->text, text, sizeof text);
    problem->status = status;
}

void ttg_problem_set_errno(struct ttg_problem *problem, int error, const char *verb, const char *path)
{
    bool shortage = error == ENOSPC || error == EDQUOT || error == EFBIG || error == ENOMEM || error == EMFILE ||
                    error == ENFILE || error == EIO;
    ttg_problem_set(problem, shortage ? TTGRID_UNAVAILABLE : TTGRID_INVALID, "cannot %s %s: %s", verb, path,
                    strerror(error));
}

bool ttg_succeeds(struct ttg_problem *problem, enum ttgrid_status status)
{
    return status == TTGRID_OK || ttg_fail_with(problem, status, "%s", ttgrid_error());
}
