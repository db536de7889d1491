#include "client/job/settings.h"

#include "chip/format.h"
#include "client/job/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 128, MAX_INTEGERS = 256 };

void ttg_number_text(const json_t *number, char text[TTG_NUMBER_TEXT])
{
    if (json_is_integer(number)) {
        snprintf(text, TTG_NUMBER_TEXT, "%" JSON_INTEGER_FORMAT, json_integer_value(number));
        return;
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, TTG_NUMBER_TEXT, "%.*g", digits, json_real_value(number));
        if (strtod(text, NULL) == json_real_value(number))
            return;
    }
}

/* ttnn's CoreCoord, {"x": 8, "y": 8}. */
static bool read_coordinate(const struct ttg_json_node *node, int64_t values[2])
{
    struct ttg_json_node x = ttg_member(node, "x"), y = ttg_member(node, "y");
    return ttg_read_object(node, TTG_NAMES("x", "y")) && ttg_require(&x) && ttg_require(&y) &&
           ttg_read_integer(&x, 0, UINT32_MAX, &values[0]) && ttg_read_integer(&y, 0, UINT32_MAX, &values[1]);
}

bool ttg_read_setting(const struct ttg_json_node *node, const char *name, struct ttgrid_settings *settings)
{
    const json_t *json = node->json;
    if (!json)
        return true;
    if (json_is_array(json) || json_is_object(json)) {
        enum ttgrid_type type = ttgrid_field_type(ttgrid_settings_field(settings, name));
        int64_t values[MAX_INTEGERS];
        size_t count = 2;
        if (type != TTGRID_PAIR && type != TTGRID_INTS)
            return ttg_reject(node, "expected one value, not %s", json_is_array(json) ? "a list" : "an object");
        bool ok = json_is_object(json) && type == TTGRID_PAIR
                      ? read_coordinate(node, values)
                      : ttg_read_integers(node, 0, MAX_INTEGERS, INT64_MIN, INT64_MAX, values, &count);
        return ok && ttg_succeeds_at(node, ttgrid_set_ints(settings, name, values, count));
    }
    char number[TTG_NUMBER_TEXT];
    const char *text = json_is_string(json) ? json_string_value(json) : json_is_true(json) ? "true" : "false";
    if (json_is_number(json)) {
        ttg_number_text(json, number);
        text = number;
        /* As a number, the release 0.80 has lost its last digit. */
        if (ttgrid_field_type(ttgrid_settings_field(settings, name)) == TTGRID_TEXT && strlen(text) < strlen("0.81"))
            return ttg_reject(node, "expected text in quotes, not %s", text);
    }
    return ttg_succeeds_at(node, ttgrid_set(settings, name, text));
}

bool ttg_read_settings(const struct ttg_json_node *object, const char *prefix, const char *except,
                       struct ttgrid_settings *settings)
{
    const char *keys[MAX_FIELDS + 2] = {0};
    const struct ttgrid_field *field;
    size_t count = 0, skip = strlen(prefix);
    for (size_t i = 0; count < MAX_FIELDS && (field = ttgrid_settings_field_at(settings, i)); i++)
        if (strncmp(ttgrid_field_name(field), prefix, skip) == 0)
            keys[count++] = ttgrid_field_name(field) + skip;
    keys[count] = except;
    if (!ttg_read_object(object, keys))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct ttg_json_node member = ttg_member(object, keys[i]);
        if (!ttg_read_setting(&member, keys[i] - skip, settings))
            return false;
    }
    return true;
}

static bool read_range(const struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_range *range)
{
    int64_t v[4];
    size_t count;
    if (!ttg_require(node) || !ttg_read_integers(node, 0, 4, 0, UINT32_MAX, v, &count))
        return false;
    if (count != 2 && count != 4)
        return ttg_reject(node, "expected a range [x0, y0, x1, y1], or one core [x, y]");
    *range = (struct ttgrid_range){(uint32_t)v[0], (uint32_t)v[1], (uint32_t)v[count - 2], (uint32_t)v[count - 1]};
    if (range->x0 > range->x1 || range->y0 > range->y1)
        return ttg_reject(node, "the range [%u, %u, %u, %u] ends before it starts; a range is [x0, y0, x1, y1]",
                          range->x0, range->y0, range->x1, range->y1);
    if (range->x1 >= TTG_MAX_JOB_GRID_SIDE || range->y1 >= TTG_MAX_JOB_GRID_SIDE)
        return ttg_reject(node, "core (%u, %u) is outside the grid of every chip", range->x1, range->y1);
    if (!job->device)
        return true;
    unsigned width = (unsigned)ttgrid_device_get(job->device, TTGRID_GRID_X);
    unsigned height = (unsigned)ttgrid_device_get(job->device, TTGRID_GRID_Y);
    return (range->x1 < width && range->y1 < height) ||
           ttg_reject(node, "core (%u, %u) is outside the %ux%u grid; ranges include both ends", range->x1, range->y1,
                      width, height);
}

bool ttg_read_ranges(const struct ttg_job_file *job, const struct ttg_json_node *node, struct ttg_ranges *ranges)
{
    if (json_is_number(json_array_get(node->json, 0))) { /* one range, without the list around it */
        ranges->count = 1;
        return read_range(job, node, &ranges->at[0]);
    }
    if (!ttg_read_list(node, TTG_MAX_JOB_RANGES, &ranges->count))
        return false;
    for (size_t i = 0; i < ranges->count; i++) {
        struct ttg_json_node range = ttg_element(node, i);
        if (!read_range(job, &range, &ranges->at[i]))
            return false;
    }
    return true;
}

bool ttg_read_dtype(const struct ttg_json_node *node, enum ttgrid_dtype *dtype)
{
    const char *name = NULL;
    return ttg_read_string(node, &name) && (!name || ttg_succeeds_at(node, ttgrid_dtype_parse(name, dtype)));
}

bool ttg_read_format(const struct ttg_json_node *node, uint32_t *format)
{
    const char *text = json_string_value(node->json);
    for (uint32_t code = 0; text && code < TTG_NO_FORMAT; code++) {
        const struct ttg_format_info *info = ttg_cb_format_info(code);
        if (info && ttg_find_name(text, TTG_NAMES(info->metal_name)) == 0) {
            *format = info->format;
            return true;
        }
    }
    enum ttgrid_dtype dtype = TTGRID_BFLOAT16;
    const bool ok = ttg_read_dtype(node, &dtype);
    *format = node->json ? dtype : *format;
    return ok;
}

bool ttg_read_tile(const struct ttg_json_node *object, struct ttg_tile_shape *tile)
{
    struct ttg_json_node shape = ttg_member(object, "tile"), transpose = ttg_member(object, "transpose_tile"),
                         geometry = ttg_member(object, "face_geometry");
    int64_t sides[2] = {TTG_TILE_SIDE, TTG_TILE_SIDE}, faces[2] = {0};
    size_t count;
    bool transposed = false;
    if (!ttg_read_integers(&shape, 2, 2, 0, UINT32_MAX, sides, &count) || !ttg_read_flag(&transpose, &transposed) ||
        !ttg_read_integers(&geometry, 2, 2, 0, UINT32_MAX, faces, &count))
        return false;
    if (!ttg_make_tile_shape(tile, (uint32_t)sides[0], (uint32_t)sides[1], transposed))
        return ttg_reject(&shape, "there is no such tile: " TTG_TILE_SHAPE_RULE);
    return !geometry.json || ttg_set_face_geometry(tile, (uint32_t)faces[0], (uint32_t)faces[1]) ||
           ttg_reject(&geometry, "it is the rows of a face and the number of faces, and " TTG_FACE_GEOMETRY_RULE);
}

bool ttg_read_core(const struct ttg_json_node *node, struct ttgrid_core *core)
{
    int64_t xy[2] = {0};
    size_t count;
    const bool ok = ttg_require(node) && ttg_read_integers(node, 2, 2, 0, TTG_MAX_JOB_GRID_SIDE - 1, xy, &count);
    *core = (struct ttgrid_core){(uint32_t)xy[0], (uint32_t)xy[1]};
    return ok;
}
