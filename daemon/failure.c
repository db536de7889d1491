#include "daemon/failure.h"

#include <stdarg.h>
#include <stdio.h>

#include "proto/wire/wire.h"

bool ttg_refuse(struct ttg_failure *failure, Ttg__Failure__Kind kind, const char *format, ...)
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

uint8_t *ttg_failure_frame(const struct ttg_failure *failure, const char *details, size_t *size)
{
    Ttg__Failure message = TTG__FAILURE__INIT;
    message.kind = failure->kind;
    message.message = (char *)failure->message;
    message.details = details ? (char *)details : "";
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_FAILURE;
    reply.failure = &message;
    return ttg_frame_pack(&reply.base, size);
}
