#include "client/job/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool reject_kind(const struct ttg_json_node *node, const char *expected)
{
    const json_t *json = node->json;
    if (json_is_string(json))
        return ttg_reject(node, "expected %s, not \"%.80s\"", expected, json_string_value(json));
    if (json_is_number(json))
        return ttg_reject(node, "expected %s, not %.15g", expected, json_number_value(json));
    return ttg_reject(node, "expected %s, not %s", expected,
                      json_is_object(json)  ? "an object"
                      : json_is_array(json) ? "a list"
                      : json_is_true(json)  ? "true"
                                            : "false");
}

bool ttg_require(const struct ttg_json_node *node)
{
    if (node->json)
        return true;
    if (node->key)
        return ttg_reject(node->parent, "\"%s\" is missing", node->key);
    return ttg_reject(node, "expected a value, not null");
}

bool ttg_read_object(const struct ttg_json_node *node, const char *const *keys)
{
    if (node->json && !json_is_object(node->json))
        return reject_kind(node, "an object");
    for (void *at = json_object_iter(node->json); keys && at; at = json_object_iter_next(node->json, at)) {
        const char *key = json_object_iter_key(at), *const *known = keys;
        while (*known && strcmp(*known, key) != 0)
            known++;
        if (!*known) {
            struct ttg_json_node member = ttg_member(node, key);
            return ttg_reject(&member, "unknown key \"%.80s\"%s", key, ttg_advise_name(key, keys).hint);
        }
    }
    return true;
}

bool ttg_read_list(const struct ttg_json_node *node, size_t limit, size_t *count)
{
    *count = 0;
    if (node->json && !json_is_array(node->json))
        return reject_kind(node, "a list");
    if (json_array_size(node->json) > limit)
        return ttg_reject(node, "%zu entries are more than the limit of %zu", json_array_size(node->json), limit);
    *count = json_array_size(node->json);
    return true;
}

bool ttg_read_string(const struct ttg_json_node *node, const char **value)
{
    if (node->json && !json_is_string(node->json))
        return reject_kind(node, "a string");
    if (node->json)
        *value = json_string_value(node->json);
    return true;
}

bool ttg_read_flag(const struct ttg_json_node *node, bool *value)
{
    const json_t *json = node->json;
    int index = -1;
    if (!json)
        return true;
    if (json_is_boolean(json))
        index = json_is_true(json);
    else if (json_is_integer(json) && (json_integer_value(json) | 1) == 1)
        index = (int)json_integer_value(json);
    else if (json_is_string(json))
        index = ttg_truth_of(json_string_value(json));
    if (index < 0)
        return reject_kind(node, "true or false");
    *value = index;
    return true;
}

static const char *skip_space(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* Returns the end of the integer that text starts with, or NULL. A leading zero does not mean octal. */
static const char *scan_integer(const char *text, int64_t *value)
{
    text = skip_space(text);
    int sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    int mark = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
    int base = mark == 'x' ? 16 : mark == 'b' ? 2 : 10;
    text += base == 10 ? 0 : 2;
    const char *start = text;
    for (*value = 0; isxdigit((unsigned char)*text) || (*text == '_' && text > start); text++) {
        if (*text == '_')
            continue;
        int digit = isdigit((unsigned char)*text) ? *text - '0' : tolower((unsigned char)*text) - 'a' + 10;
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, sign * digit, value))
            return NULL;
    }
    return text > start ? skip_space(text) : NULL;
}

/* Parses a whole string as a decimal, 0x or 0b integer, whose digits may be grouped with underscores. */
static bool parse_integer(const char *text, int64_t *value)
{
    const char *end = scan_integer(text, value);
    return end && *end == '\0';
}

bool ttg_read_real(const struct ttg_json_node *node, double *value)
{
    if (!node->json)
        return true;
    if (json_is_number(node->json)) {
        *value = json_number_value(node->json);
        return true;
    }
    const char *text = json_string_value(node->json);
    char *end = NULL;
    double parsed = text ? strtod(text, &end) : 0;
    if (end == text || *skip_space(end) != '\0')
        return reject_kind(node, "a number");
    *value = parsed;
    return true;
}

static bool check_range(const struct ttg_json_node *node, int64_t value, int64_t min, int64_t max)
{
    return (value >= min && value <= max) ||
           ttg_reject(node, "%" PRId64 " is outside the range %" PRId64 " to %" PRId64, value, min, max);
}

bool ttg_read_integer(const struct ttg_json_node *node, int64_t min, int64_t max, int64_t *value)
{
    const json_t *json = node->json;
    int64_t parsed;
    double real = json_real_value(json);
    if (!json)
        return true;
    if (json_is_integer(json))
        parsed = json_integer_value(json);
    else if (json_is_real(json) && real == trunc(real) && fabs(real) <= 0x1p53)
        parsed = (int64_t)real;
    else if (!json_is_string(json) || !parse_integer(json_string_value(json), &parsed))
        return reject_kind(node, "an integer");
    if (!check_range(node, parsed, min, max))
        return false;
    *value = parsed;
    return true;
}

bool ttg_read_u32(const struct ttg_json_node *node, uint32_t *value)
{
    int64_t wide = *value;
    bool ok = ttg_read_integer(node, 0, UINT32_MAX, &wide);
    *value = (uint32_t)wide;
    return ok;
}

bool ttg_read_choice(const struct ttg_json_node *node, const char *const *names, int *index)
{
    const char *typed = NULL;
    if (!ttg_read_string(node, &typed))
        return false;
    if (!typed)
        return true;
    int found = ttg_find_name(typed, names);
    if (found < 0)
        return ttg_reject(node, "unknown value \"%.80s\"%s", typed, ttg_advise_name(typed, names).hint);
    *index = found;
    return true;
}

/* Counts every integer, and stores the first max_count. */
static bool split_integers(const struct ttg_json_node *node, size_t max_count, int64_t *values, size_t *count)
{
    const char *at = skip_space(json_string_value(node->json));
    int closer = *at == '[' ? ']' : *at == '(' ? ')' : '\0';
    for (at += closer != '\0'; *skip_space(at) != closer; ++*count) {
        int64_t value = 0;
        /* "0x8" is a grid with no columns if a pair is wanted, and hexadecimal anywhere else. */
        bool zero_by = max_count == 2 && *count == 0 && strncmp(at, "0x", 2) == 0 && !strchr(at, ',');
        at = zero_by ? at + 1 : scan_integer(at, &value);
        if (!at || (*at != closer && (!*at || !strchr(",xX", *at++))))
            return reject_kind(node, "integers with commas between them");
        if (*count < max_count)
            values[*count] = value;
    }
    return !closer || !*skip_space(skip_space(at) + 1) || reject_kind(node, "integers with commas between them");
}

bool ttg_read_integers(const struct ttg_json_node *node, size_t min_count, size_t max_count, int64_t min, int64_t max,
                       int64_t *values, size_t *count)
{
    if (!node->json)
        return true;
    size_t found = json_array_size(node->json);
    for (size_t i = 0; i < found && i < max_count; i++) {
        struct ttg_json_node element = ttg_element(node, i);
        if (!ttg_require(&element) || !ttg_read_integer(&element, min, max, &values[i]))
            return false;
    }
    if (json_is_string(node->json)) {
        if (!split_integers(node, max_count, values, &found))
            return false;
        for (size_t i = 0; i < found && i < max_count; i++)
            if (!check_range(node, values[i], min, max))
                return false;
    } else if (!json_is_array(node->json)) {
        if (!json_is_number(node->json))
            return reject_kind(node, "a list of integers");
        if (!ttg_read_integer(node, min, max, &values[found++]))
            return false;
    }
    if (min_count == max_count && found != min_count)
        return ttg_reject(node, "expected %zu integers, not %zu", min_count, found);
    if (found < min_count || found > max_count)
        return ttg_reject(node, "expected %zu to %zu integers, not %zu", min_count, max_count, found);
    if (count)
        *count = found;
    return true;
}

bool ttg_read_path(const struct ttg_json_node *node, char **path)
{
    const char *typed = NULL, *job = node->document->path;
    if (!ttg_read_string(node, &typed))
        return false;
    if (!typed)
        return true;
    if (!typed[0])
        return ttg_reject(node, "the path is empty");
    const char *slash = job && typed[0] != '/' ? strrchr(job, '/') : NULL;
    if (slash && (strncmp(job, "/dev/fd/", 8) == 0 || strcmp(job, "/dev/stdin") == 0))
        slash = NULL; /* a job from a pipe has no folder */
    int folder = slash ? (int)(slash + 1 - job) : 0;
    char *joined;
    if (asprintf(&joined, "%.*s%s", folder, slash ? job : "", typed) < 0)
        return ttg_succeeds_at(node, ttg_no_memory());
    /* A job written on Windows has backslashes between folders. */
    if (job && strchr(typed, '\\') && access(joined, F_OK) != 0)
        for (char *at = joined + folder; (at = strchr(at, '\\'));)
            *at = '/';
    *path = joined;
    return true;
}
