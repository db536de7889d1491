/* A launch, as ttgrid-run hears of it. The texts are never NULL, and last for the call that they are given to. */
#pragma once
#include <jansson.h>
#include <string.h>

#include "plan/codes.h"
#include "proto/wire/ttgrid.pb-c.h"

struct ttg_launch_record {
    int process;
    json_int_t number;     /* in its process, from 1 */
    const char *operation; /* "a program" if it has no name */
    const char *file;      /* of the Python line, or empty */
    int line;
    const char *inputs, *outputs; /* "32x768 bfloat16, 768x64 bfloat8_b L1", for a report */
    int raised;
    json_t *findings; /* each has "code", "level", "place" and "text" */
    const Ttg__Result *run;
};

static inline bool ttg_is_bad_value(const char *code) { return strcmp(code, ttg_codes[TTG_NON_FINITE].name) == 0; }

static inline const char *ttg_text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline json_int_t ttg_number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline void ttg_add_at(json_t *object, const char *key, json_int_t amount)
{
    json_integer_set(json_object_get(object, key), ttg_number_at(object, key) + amount);
}
