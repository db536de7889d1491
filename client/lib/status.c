#include "client/lib/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[TTG_ERROR_MAX];

const char *ttgrid_error(void) { return last_error; }

const char *ttgrid_version(void) { return TTG_VERSION; }

void ttg_set_error(const char *format, ...)
{
    char message[TTG_ERROR_MAX];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    memcpy(last_error, message, strlen(message) + 1);
}

enum ttgrid_status ttg_fail_errno(int error, const char *verb, const char *path)
{
    bool shortage = error == ENOSPC || error == EDQUOT || error == EFBIG || error == ENOMEM || error == EMFILE ||
                    error == ENFILE || error == EIO;
    return ttg_fail(shortage ? TTGRID_UNAVAILABLE : TTGRID_INVALID, "cannot %s %s: %s", verb, path, strerror(error));
}

enum ttgrid_status ttg_sticky_note(struct ttg_sticky *sticky, enum ttgrid_status status)
{
    if (status != TTGRID_OK && sticky->status == TTGRID_OK) {
        sticky->status = status;
        memcpy(sticky->message, last_error, sizeof sticky->message);
    }
    return status;
}

enum ttgrid_status ttg_sticky_check(const struct ttg_sticky *sticky)
{
    return sticky->status == TTGRID_OK ? TTGRID_OK : ttg_fail(sticky->status, "%s", sticky->message);
}
