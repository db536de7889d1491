#include "client/cli/options.h"

#include "client/lib/names.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void spell(char name[64], const char *from, size_t length)
{
    size_t i = 0;
    for (; i < length && i < 63; i++)
        name[i] = (char)(from[i] == '_' || from[i] == '.' ? '-' : tolower((unsigned char)from[i]));
    name[i] = '\0';
}

struct ttg_option *ttg_find_option(struct ttg_command_line *line, const char *name)
{
    char spelt[64];
    spell(spelt, name, strlen(name));
    for (size_t i = 0; i < line->option_count; i++)
        if (strcmp(line->options[i].name, spelt) == 0)
            return &line->options[i];
    return NULL;
}

struct ttg_option *ttg_add_option(struct ttg_command_line *line, const char *name, const char *value, const char *help)
{
    assert(line->option_count < TTG_MAX_OPTIONS && !ttg_find_option(line, name));
    struct ttg_option *option = &line->options[line->option_count++];
    *option = (struct ttg_option){.value = value, .help = help, .heading = line->heading};
    spell(option->name, name, strlen(name));
    return option;
}

struct ttg_option *ttg_add_field(struct ttg_command_line *line, const struct ttgrid_field *field)
{
    static const char *const values[] = {
        [TTGRID_BOOL] = NULL,  [TTGRID_INT] = "N",        [TTGRID_FLOAT] = "X",   [TTGRID_CHOICE] = "NAME",
        [TTGRID_PAIR] = "XxY", [TTGRID_INTS] = "N,N,...", [TTGRID_TEXT] = "TEXT",
    };
    const char *name = ttgrid_field_name(field), *dot = strrchr(name, '.');
    if (dot && !ttg_find_option(line, dot + 1))
        name = dot + 1;
    struct ttg_option *option = ttg_add_option(line, name, values[ttgrid_field_type(field)], ttgrid_field_help(field));
    option->field = field;
    option->repeats = ttgrid_field_type(field) == TTGRID_INTS;
    for (size_t i = 0; i < TTG_MAX_CHOICES; i++)
        option->choices[i] = ttgrid_field_choice_at(field, i);
    return option;
}

void ttg_set_choices(struct ttg_option *option, const char *const *choices)
{
    for (size_t i = 0; i < TTG_MAX_CHOICES && choices[i]; i++)
        option->choices[i] = choices[i];
}

static void refuse_unknown(const struct ttg_command_line *line, const char *word, const char *name)
{
    struct ttg_suggestion suggestion = {.text = name};
    for (size_t i = 0; i < line->option_count; i++) {
        char typed[sizeof line->options[i].name + 2];
        snprintf(typed, sizeof typed, "--%s", line->options[i].name);
        ttg_suggest(&suggestion, typed);
    }
    ttg_set_error("unknown option %.80s%s", word, suggestion.hint[0] ? suggestion.hint : "; --help lists the options");
}

/* Finds the option that a word names, and the value that is part of the word, if any. */
static struct ttg_option *identify(struct ttg_command_line *line, const char *word, const char **value)
{
    if (word[1] != '-') {
        *value = word[2] ? word + 2 : NULL;
        for (size_t i = 0; i < line->option_count; i++)
            if (line->options[i].letter == word[1] && (line->options[i].value || !*value))
                return &line->options[i];
        refuse_unknown(line, word, word + 1);
        return NULL;
    }
    char name[64];
    size_t length = strcspn(word + 2, "=");
    spell(name, word + 2, length);
    *value = word[2 + length] ? word + 3 + length : NULL;
    struct ttg_option *option = ttg_find_option(line, name);
    if (option)
        return option;
    option = strncmp(name, "no-", 3) == 0 && !*value ? ttg_find_option(line, name + 3) : NULL;
    if (option && !option->value) {
        *value = "false";
        return option;
    }
    refuse_unknown(line, word, name);
    return NULL;
}

/* Takes the option at **rest, and moves *rest to its value if that is a word of its own. */
static enum ttgrid_status take_option(struct ttg_command_line *line, char ***rest)
{
    const char *word = **rest, *next = (*rest)[1], *value;
    struct ttg_option *option = identify(line, word, &value);
    if (!option)
        return TTGRID_INVALID;
    bool takes_next = option->value ? next && strncmp(next, "--", 2) != 0
                                    : option->field && !line->wraps_command && ttg_truth_of(next) >= 0;
    if (!value && takes_next)
        value = *++*rest;
    if (option->value && !value)
        return ttg_invalid("%s needs a value: %s", word, option->value);
    if (!option->value && value && ttg_truth_of(value) < 0)
        return ttg_invalid("--%s: expected true or false, not \"%.80s\"", option->name, value);
    if (!option->value)
        value = !value || ttg_truth_of(value) ? "true" : "false";
    if (!option->given)
        option->given = json_array();
    /* Not checked, since a file's name need not be UTF-8. */
    return json_array_append_new(option->given, json_string_nocheck(value)) == 0 ? TTGRID_OK : ttg_no_memory();
}

enum ttgrid_status ttg_parse_options(struct ttg_command_line *line, char **words)
{
    enum ttgrid_status status = TTGRID_OK;
    for (bool options_ended = false; status == TTGRID_OK && *words; words++) {
        if (options_ended || (*words)[0] != '-' || (*words)[1] == '\0') {
            if (line->wraps_command) {
                line->command = words;
                break;
            }
            if (line->operand_count == TTG_MAX_OPERANDS)
                return ttg_invalid("unexpected argument \"%.80s\"", *words);
            line->operands[line->operand_count++] = *words;
        } else if (strcmp(*words, "--") == 0) {
            options_ended = true;
        } else {
            status = take_option(line, &words);
        }
    }
    return status;
}

void ttg_free_options(struct ttg_command_line *line)
{
    for (size_t i = 0; i < line->option_count; i++)
        json_decref(line->options[i].given);
    line->option_count = 0;
}

const char *ttg_option_text(struct ttg_command_line *line, const char *name)
{
    const struct ttg_option *option = ttg_find_option(line, name);
    if (!option || !option->given)
        return NULL;
    return json_string_value(json_array_get(option->given, json_array_size(option->given) - 1));
}

bool ttg_option_is_on(struct ttg_command_line *line, const char *name)
{
    const char *text = ttg_option_text(line, name);
    return text && strcmp(text, "true") == 0;
}

json_t *ttg_option_json(const struct ttg_option *option)
{
    size_t count = json_array_size(option->given);
    if (count == 0)
        return NULL;
    json_t *joined = json_copy(json_array_get(option->given, option->repeats ? 0 : count - 1));
    for (size_t i = 1; option->repeats && joined && i < count; i++) {
        char *text;
        if (asprintf(&text, "%s,%s", json_string_value(joined), json_string_value(json_array_get(option->given, i))) <
            0)
            break;
        json_string_set_nocheck(joined, text);
        free(text);
    }
    return joined;
}
