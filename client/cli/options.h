/* One table of a command's options, from which come its parsing, its --help and its shell completion. */
#pragma once
#include "client/lib/status.h"

#include <jansson.h>
#include <stddef.h>

enum { TTG_MAX_OPTIONS = 256, TTG_MAX_OPERANDS = 16, TTG_MAX_CHOICES = 64 };

struct ttg_option {
    char name[64]; /* without the dashes before it */
    char letter;
    const char *value; /* how --help shows its value; NULL for a flag */
    const char *help;  /* NULL to leave it out of --help */
    const char *heading;
    const char *choices[TTG_MAX_CHOICES + 1];
    bool repeats;
    const struct ttgrid_field *field; /* the library's field that it sets, if any */
    json_t *given;                    /* the values typed, in order; a flag's are "true" or "false" */
};

struct ttg_command_line {
    struct ttg_option options[TTG_MAX_OPTIONS];
    size_t option_count;
    const char *heading; /* of the options added next */
    char *operands[TTG_MAX_OPERANDS];
    size_t operand_count;
    bool wraps_command; /* the options end at the first word that is not one */
    char **command;     /* then the words from there on; NULL if there are none */
};

/* name may have capitals and underscores: "per_core_M" is --per-core-m. */
struct ttg_option *ttg_add_option(struct ttg_command_line *line, const char *name, const char *value, const char *help);
/* The option is named for the last part of the field's name, or for all of it if that is taken. */
struct ttg_option *ttg_add_field(struct ttg_command_line *line, const struct ttgrid_field *field);
void ttg_set_choices(struct ttg_option *option, const char *const *choices);

/* words ends with NULL. */
enum ttgrid_status ttg_parse_options(struct ttg_command_line *line, char **words);
void ttg_free_options(struct ttg_command_line *line);

struct ttg_option *ttg_find_option(struct ttg_command_line *line, const char *name);
/* The last value given, or NULL. */
const char *ttg_option_text(struct ttg_command_line *line, const char *name);
bool ttg_option_is_on(struct ttg_command_line *line, const char *name);
/* A new string: the last value, or all of them with commas between if the option repeats. NULL if none was given. */
json_t *ttg_option_json(const struct ttg_option *option);

void ttg_print_options(const struct ttg_command_line *line);
/* Prints the words that may follow `previous`, one a line; none if a file or a free value follows. */
void ttg_print_completions(struct ttg_command_line *line, const char *previous);
/* Prints text from the given column, wrapped to the terminal, and a newline. */
void ttg_print_wrapped(const char *text, int column);
