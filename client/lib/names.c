#include "client/lib/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "chip/format.h"
#include "client/lib/status.h"

enum { LONGEST_NAME = 64 };

static const char *const layout_names[] = {"TILE", "ROW_MAJOR", NULL};
static const char *const ttnn_layout_names[] = {"TILE_LAYOUT", "ROW_MAJOR_LAYOUT", NULL};
static const char *const memory_names[] = {"DRAM", "L1", "HEIGHT_SHARDED", "WIDTH_SHARDED", "BLOCK_SHARDED", NULL};
static const char *const ttnn_memory_names[] = {"DRAM_MEMORY_CONFIG",
                                                "L1_MEMORY_CONFIG",
                                                "L1_HEIGHT_SHARDED_MEMORY_CONFIG",
                                                "L1_WIDTH_SHARDED_MEMORY_CONFIG",
                                                "L1_BLOCK_SHARDED_MEMORY_CONFIG",
                                                NULL};
static const char *const orientation_names[] = {"ROW_MAJOR", "COL_MAJOR", NULL};

static const char *unqualified(const char *text)
{
    for (const char *separator; (separator = strpbrk(text, ".:")) != NULL;)
        text = separator + 1;
    return text;
}

/* Whether text is this name, in any letter case and after any qualifier: "ttnn.MathFidelity.hifi2" is "HiFi2". */
static bool name_is(const char *text, const char *name)
{
    text = unqualified(text + strspn(text, " \t"));
    size_t length = strlen(name);
    return strncasecmp(text, name, length) == 0 && text[length + strspn(text + length, " \t")] == '\0';
}

static int find_name(const char *text, const char *const *names)
{
    for (int i = 0; text && names[i]; i++)
        if (name_is(text, names[i]))
            return i;
    return -1;
}

enum ttgrid_status ttg_name_choose(const char *what, const char *text, const char *const *choices, int *index)
{
    int found = find_name(text, choices);
    if (found >= 0) {
        *index = found;
        return TTGRID_OK;
    }
    char list[TTG_ERROR_MAX / 2] = "";
    for (size_t i = 0; choices[i]; i++) {
        size_t used = strlen(list);
        const char *separator = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        snprintf(list + used, sizeof list - used, "%s%s", separator, choices[i]);
    }
    return ttg_invalid("%s must be %s, not \"%.80s\"", what, list, text ? text : "");
}

/* Levenshtein's distance, ignoring letter case. b is at most LONGEST_NAME long. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b), row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            size_t inserted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < inserted ? replaced : inserted;
        }
    }
    return row[length];
}

void ttg_suggest(struct ttg_suggestion *suggestion, const char *candidate)
{
    if (strlen(candidate) > LONGEST_NAME || strlen(suggestion->text) > LONGEST_NAME)
        return;
    /* Qualifiers are left out, so that a field given in the wrong group is found too. */
    const char *text = unqualified(suggestion->text);
    size_t distance = edit_distance(text, unqualified(candidate));
    if (distance > (strlen(text) + 1) / 3 || (suggestion->hint[0] && distance >= suggestion->distance))
        return;
    suggestion->distance = distance;
    snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean \"%s\"?", candidate);
}

const char *ttgrid_dtype_name(enum ttgrid_dtype dtype)
{
    const struct ttg_format_info *info = ttg_format_info(dtype);
    return info ? info->name : NULL;
}

uint32_t ttgrid_tile_bytes(enum ttgrid_dtype dtype)
{
    const struct ttg_format_info *info = ttg_format_info(dtype);
    return info ? info->tile_bytes : 0;
}

bool ttgrid_dtype_is_integer(enum ttgrid_dtype dtype)
{
    const struct ttg_format_info *info = ttg_format_info(dtype);
    return info && info->kind == TTG_INTEGER;
}

const char *ttgrid_layout_name(enum ttgrid_layout layout)
{
    return layout <= TTGRID_ROW_MAJOR ? layout_names[layout] : NULL;
}

const char *ttgrid_memory_name(enum ttgrid_memory memory)
{
    return memory <= TTGRID_BLOCK_SHARDED ? memory_names[memory] : NULL;
}

const char *ttgrid_orientation_name(enum ttgrid_orientation orientation)
{
    return orientation <= TTGRID_SHARD_COL_MAJOR ? orientation_names[orientation] : NULL;
}

enum ttgrid_status ttgrid_dtype_parse(const char *name, enum ttgrid_dtype *dtype)
{
    enum { MOST_FORMATS = 32 };
    const char *names[MOST_FORMATS + 1] = {0};
    for (size_t i = 0; i < MOST_FORMATS && ttg_formats[i].name; i++) {
        names[i] = ttg_formats[i].name;
        if (name && name_is(name, ttg_formats[i].metal_name))
            name = names[i];
    }
    int index = 0;
    enum ttgrid_status status = ttg_name_choose("a dtype", name, names, &index);
    if (status == TTGRID_OK)
        *dtype = (enum ttgrid_dtype)ttg_formats[index].format;
    return status;
}

enum ttgrid_status ttgrid_layout_parse(const char *name, enum ttgrid_layout *layout)
{
    int index = find_name(name, ttnn_layout_names);
    if (index < 0 && ttg_name_choose("a layout", name, layout_names, &index) != TTGRID_OK)
        return TTGRID_INVALID;
    *layout = (enum ttgrid_layout)index;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_memory_parse(const char *name, enum ttgrid_memory *memory)
{
    int index = find_name(name, ttnn_memory_names);
    if (index < 0 && ttg_name_choose("a tensor's memory", name, memory_names, &index) != TTGRID_OK)
        return TTGRID_INVALID;
    *memory = (enum ttgrid_memory)index;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_orientation_parse(const char *name, enum ttgrid_orientation *orientation)
{
    int index = 0;
    if (ttg_name_choose("an orientation", name, orientation_names, &index) != TTGRID_OK)
        return TTGRID_INVALID;
    *orientation = (enum ttgrid_orientation)index;
    return TTGRID_OK;
}
