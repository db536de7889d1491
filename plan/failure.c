#include "plan/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool ttg_refuse(struct ttg_failure *failure, enum ttg_failure_kind kind, const char *format, ...)
{
    if (failure->failed)
        return false;
    *failure = (struct ttg_failure){.failed = true, .kind = kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    return false;
}
