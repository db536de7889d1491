/* What an operation reads from its call, and how it refuses one. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "client/ops/call.h"

bool ttg_op_has(const struct ttg_op_call *call, const char *name)
{
    return ttg_setting(call->state->fields, name) != NULL;
}

bool ttg_op_has_any(const struct ttg_op_call *call, const char *prefix)
{
    const struct ttgrid_field *field;
    for (size_t i = 0; (field = ttgrid_op_field_at(call->op, i)) != NULL; i++)
        if (strncmp(field->name, prefix, strlen(prefix)) == 0 && ttg_op_has(call, field->name))
            return true;
    return false;
}

bool ttg_op_bool(const struct ttg_op_call *call, const char *name, bool otherwise)
{
    return ttg_setting_bool(call->state->fields, name, otherwise);
}

int64_t ttg_op_int(const struct ttg_op_call *call, const char *name, int64_t otherwise)
{
    return ttg_setting_int(call->state->fields, name, otherwise);
}

uint32_t ttg_op_u32(const struct ttg_op_call *call, const char *name, uint32_t otherwise)
{
    return (uint32_t)ttg_op_int(call, name, otherwise);
}

double ttg_op_float(const struct ttg_op_call *call, const char *name, double otherwise)
{
    return ttg_setting_float(call->state->fields, name, otherwise);
}

int ttg_op_choice(const struct ttg_op_call *call, const char *name, int otherwise)
{
    return (int)ttg_op_int(call, name, otherwise);
}

struct ttgrid_core ttg_op_pair(const struct ttg_op_call *call, const char *name, struct ttgrid_core otherwise)
{
    const struct ttg_value *value = ttg_setting(call->state->fields, name);
    return value ? (struct ttgrid_core){(uint32_t)value->list[0], (uint32_t)value->list[1]} : otherwise;
}

const int64_t *ttg_op_ints(const struct ttg_op_call *call, const char *name, size_t *count)
{
    const struct ttg_value *value = ttg_setting(call->state->fields, name);
    *count = value ? value->count : 0;
    return value ? value->list : NULL;
}

enum ttgrid_status ttg_op_refuse(const struct ttg_op_call *call, const char *format, ...)
{
    char rule[TTG_ERROR_MAX];
    va_list args;
    va_start(args, format);
    vsnprintf(rule, sizeof rule, format, args);
    va_end(args);
    return ttg_invalid("%s: %s", call->op->name, rule);
}
