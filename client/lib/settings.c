#include "client/lib/settings.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/lib/names.h"

enum { MOST_LIST_VALUES = 64 };

const char *const ttg_fidelity_names[] = {"LoFi", "HiFi2", "HiFi3", "HiFi4", NULL};

const char *ttgrid_field_name(const struct ttgrid_field *field) { return field->name; }
const char *ttgrid_field_help(const struct ttgrid_field *field) { return field->help ? field->help : ""; }
enum ttgrid_type ttgrid_field_type(const struct ttgrid_field *field) { return field->type; }

const char *ttgrid_field_choice_at(const struct ttgrid_field *field, size_t index)
{
    for (size_t i = 0; field->choices && field->choices[i]; i++)
        if (i == index)
            return field->choices[i];
    return NULL;
}

const struct ttgrid_field *ttg_field_at(const struct ttgrid_field *const tables[2], size_t index)
{
    for (size_t t = 0; t < 2; t++)
        for (const struct ttgrid_field *field = tables[t]; field && field->name; field++)
            if (index-- == 0)
                return field;
    return NULL;
}

const struct ttgrid_field *ttgrid_settings_field_at(const struct ttgrid_settings *settings, size_t index)
{
    return settings ? ttg_field_at(settings->tables, index) : NULL;
}

/* Leaves *index at the number of fields if there is none of that name. */
static const struct ttgrid_field *find_field(const struct ttgrid_settings *settings, const char *name, size_t *index)
{
    const struct ttgrid_field *field;
    for (*index = 0; (field = ttgrid_settings_field_at(settings, *index)) != NULL; ++*index)
        if (name && strcmp(field->name, name) == 0)
            break;
    return field;
}

static size_t field_count(const struct ttgrid_settings *settings)
{
    size_t count;
    find_field(settings, NULL, &count);
    return count;
}

const struct ttgrid_field *ttgrid_settings_field(const struct ttgrid_settings *settings, const char *name)
{
    size_t index;
    return find_field(settings, name, &index);
}

static void clear_value(struct ttg_value *value)
{
    free(value->list);
    free(value->text);
    *value = (struct ttg_value){0};
}

void ttg_settings_clear(struct ttgrid_settings *settings)
{
    for (size_t i = 0, count = settings->values ? field_count(settings) : 0; i < count; i++)
        clear_value(&settings->values[i]);
    free(settings->values);
    settings->values = NULL;
}

const struct ttg_value *ttg_setting(const struct ttgrid_settings *settings, const char *name)
{
    size_t index;
    if (!settings || !settings->values || !find_field(settings, name, &index))
        return NULL;
    return settings->values[index].given ? &settings->values[index] : NULL;
}

int64_t ttg_setting_int(const struct ttgrid_settings *settings, const char *name, int64_t otherwise)
{
    const struct ttg_value *value = ttg_setting(settings, name);
    return value ? value->integer : otherwise;
}

bool ttg_setting_bool(const struct ttgrid_settings *settings, const char *name, bool otherwise)
{
    return ttg_setting_int(settings, name, otherwise) != 0;
}

double ttg_setting_float(const struct ttgrid_settings *settings, const char *name, double otherwise)
{
    const struct ttg_value *value = ttg_setting(settings, name);
    return value ? value->real : otherwise;
}

const char *ttg_setting_text(const struct ttgrid_settings *settings, const char *name, const char *otherwise)
{
    const struct ttg_value *value = ttg_setting(settings, name);
    if (!value)
        return otherwise;
    return value->text ? value->text : ttgrid_settings_field(settings, name)->choices[value->integer];
}

/* ---- From what the caller has to a field's value ---- */

static const char *const type_phrases[] = {
    [TTGRID_BOOL] = "true or false",
    [TTGRID_INT] = "an integer",
    [TTGRID_FLOAT] = "a number",
    [TTGRID_CHOICE] = "a name",
    [TTGRID_PAIR] = "two integers, x and y",
    [TTGRID_INTS] = "a list of integers",
    [TTGRID_TEXT] = "text",
};

static enum ttgrid_status wrong_type(const struct ttgrid_field *field)
{
    return ttg_invalid("%s must be %s", field->name, type_phrases[field->type]);
}

static enum ttgrid_status check_bounds(const struct ttgrid_field *field, double number)
{
    if (!isfinite(number))
        return ttg_invalid("%s must be finite", field->name);
    if (field->min == 0 && field->max == 0 && field->type != TTGRID_PAIR)
        return TTGRID_OK;
    double max = field->max != 0 ? field->max : UINT32_MAX;
    if (number < field->min)
        return ttg_invalid("%s must be at least %.10g, not %.10g", field->name, field->min, number);
    if (number > max)
        return ttg_invalid("%s must be at most %.10g, not %.10g", field->name, max, number);
    return TTGRID_OK;
}

static enum ttgrid_status from_ints(const struct ttgrid_field *field, const int64_t *numbers, size_t count,
                                    struct ttg_value *value)
{
    if (field->type != TTGRID_INTS && (field->type != TTGRID_PAIR || count != 2))
        return wrong_type(field);
    if (count > MOST_LIST_VALUES)
        return ttg_invalid("%s takes at most %d values", field->name, MOST_LIST_VALUES);
    value->list = calloc(count + 1, sizeof *value->list);
    if (!value->list)
        return ttg_no_memory();
    for (value->count = 0; value->count < count; value->count++) {
        if (check_bounds(field, (double)numbers[value->count]) != TTGRID_OK)
            return TTGRID_INVALID;
        value->list[value->count] = numbers[value->count];
    }
    return TTGRID_OK;
}

static enum ttgrid_status from_int(const struct ttgrid_field *field, int64_t number, struct ttg_value *value)
{
    value->integer = number;
    value->real = (double)number;
    switch (field->type) {
    case TTGRID_BOOL:
        return number == 0 || number == 1 ? TTGRID_OK : wrong_type(field);
    case TTGRID_INT:
    case TTGRID_FLOAT:
        return check_bounds(field, value->real);
    case TTGRID_CHOICE: { /* such as a NoC, whose names are "0" and "1" */
        char text[24];
        int index = 0;
        snprintf(text, sizeof text, "%lld", (long long)number);
        enum ttgrid_status status = ttg_name_choose(field->name, text, field->choices, &index);
        value->integer = index;
        return status;
    }
    default:
        return from_ints(field, &number, 1, value);
    }
}

static enum ttgrid_status from_float(const struct ttgrid_field *field, double number, struct ttg_value *value)
{
    if (field->type == TTGRID_FLOAT) {
        value->real = number;
        return check_bounds(field, number);
    }
    if (number != trunc(number) || fabs(number) > 0x1p53)
        return wrong_type(field);
    return from_int(field, (int64_t)number, value);
}

/* Decimal, or hexadecimal after 0x. Returns the end of the number, or NULL. */
static const char *scan_int(const char *text, bool allow_hex, int64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    if (allow_hex && *number == 0 && (*end == 'x' || *end == 'X'))
        *number = strtoll(text, &end, 16);
    return end == text || errno != 0 ? NULL : end;
}

/* Numbers separated by commas or spaces, perhaps in brackets. A pair may also be "8x8". */
static bool scan_list(const char *text, bool pair, int64_t *numbers, size_t *count)
{
    text += strspn(text, "[( ");
    for (*count = 0; text[strspn(text, "]) ")] != '\0'; ++*count) {
        if (*count > MOST_LIST_VALUES || !(text = scan_int(text, !pair, &numbers[*count])))
            return false;
        size_t separators = strspn(text, pair ? "xX, " : ", ");
        if (separators == 0 && !strchr("])", *text))
            return false;
        text += separators;
    }
    return true;
}

/* The caller's locale may write numbers with a decimal comma. */
static bool scan_float(const char *text, double *number)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end;
    *number = c_locale ? strtod_l(text, &end, c_locale) : strtod(text, &end);
    if (c_locale)
        freelocale(c_locale);
    return end != text && *end == '\0';
}

static enum ttgrid_status from_text(const struct ttgrid_field *field, const char *text, struct ttg_value *value)
{
    int64_t numbers[MOST_LIST_VALUES + 1];
    size_t count;
    double real;
    const char *end;
    switch (field->type) {
    case TTGRID_BOOL:
        if ((value->integer = ttg_truth_of(text)) >= 0)
            return TTGRID_OK;
        break;
    case TTGRID_INT:
        if ((end = scan_int(text, true, numbers)) != NULL && *end == '\0')
            return from_int(field, numbers[0], value);
        break;
    case TTGRID_FLOAT:
        if (scan_float(text, &real))
            return from_float(field, real, value);
        break;
    case TTGRID_CHOICE: {
        int index = 0;
        enum ttgrid_status status = ttg_name_choose(field->name, text, field->choices, &index);
        value->integer = index;
        return status;
    }
    case TTGRID_PAIR:
    case TTGRID_INTS:
        if (scan_list(text, field->type == TTGRID_PAIR, numbers, &count) && (field->type == TTGRID_INTS || count == 2))
            return from_ints(field, numbers, count, value);
        break;
    case TTGRID_TEXT:
        value->text = strdup(text);
        return value->text ? TTGRID_OK : ttg_no_memory();
    }
    return ttg_invalid("%s must be %s, not \"%.80s\"", field->name, type_phrases[field->type], text);
}

/* ---- Setters ---- */

/* An assignment under way: a failed one leaves the old value. */
struct assignment {
    const struct ttgrid_field *field;
    size_t index;
    struct ttg_value value;
};

static enum ttgrid_status begin(struct ttgrid_settings *settings, const char *name, struct assignment *assignment)
{
    *assignment = (struct assignment){.value.given = true};
    if (!settings)
        return ttg_no_memory();
    if (!settings->values && !(settings->values = calloc(field_count(settings) + 1, sizeof *settings->values)))
        return ttg_no_memory();
    assignment->field = find_field(settings, name, &assignment->index);
    if (assignment->field)
        return TTGRID_OK;
    struct ttg_suggestion suggestion = {.text = name ? name : ""};
    for (size_t i = 0; i < assignment->index; i++)
        ttg_suggest(&suggestion, ttgrid_settings_field_at(settings, i)->name);
    return ttg_invalid("%s has no field \"%.80s\"%s", settings->owner, suggestion.text, suggestion.hint);
}

static enum ttgrid_status finish(struct ttgrid_settings *settings, struct assignment *assignment,
                                 enum ttgrid_status status)
{
    if (status != TTGRID_OK) {
        clear_value(&assignment->value);
        return settings ? ttg_sticky_note(settings->error, status) : status;
    }
    clear_value(&settings->values[assignment->index]);
    settings->values[assignment->index] = assignment->value;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_set_bool(struct ttgrid_settings *settings, const char *name, bool value)
{
    struct assignment to;
    enum ttgrid_status status = begin(settings, name, &to);
    if (status == TTGRID_OK)
        status = to.field->type == TTGRID_BOOL ? from_int(to.field, value, &to.value) : wrong_type(to.field);
    return finish(settings, &to, status);
}

enum ttgrid_status ttgrid_set_int(struct ttgrid_settings *settings, const char *name, int64_t value)
{
    struct assignment to;
    enum ttgrid_status status = begin(settings, name, &to);
    if (status == TTGRID_OK)
        status = from_int(to.field, value, &to.value);
    return finish(settings, &to, status);
}

enum ttgrid_status ttgrid_set_float(struct ttgrid_settings *settings, const char *name, double value)
{
    struct assignment to;
    enum ttgrid_status status = begin(settings, name, &to);
    if (status == TTGRID_OK)
        status = from_float(to.field, value, &to.value);
    return finish(settings, &to, status);
}

enum ttgrid_status ttgrid_set_ints(struct ttgrid_settings *settings, const char *name, const int64_t *values,
                                   size_t count)
{
    struct assignment to;
    enum ttgrid_status status = begin(settings, name, &to);
    if (status == TTGRID_OK && to.field->type == TTGRID_INT && count == 1)
        status = from_int(to.field, values[0], &to.value);
    else if (status == TTGRID_OK)
        status = from_ints(to.field, values, count, &to.value);
    return finish(settings, &to, status);
}

enum ttgrid_status ttgrid_set(struct ttgrid_settings *settings, const char *name, const char *text)
{
    struct assignment to;
    enum ttgrid_status status = begin(settings, name, &to);
    to.value.given = text != NULL;
    if (status == TTGRID_OK && text)
        status = from_text(to.field, text, &to.value);
    return finish(settings, &to, status);
}
