/* A table of options as --help and as shell completion. */
#include "client/cli/options.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { HELP_COLUMN = 30, NARROWEST = 60, WIDEST = 110 };

void ttg_print_wrapped(const char *text, int column)
{
    struct winsize terminal = {0};
    bool narrow = ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col >= NARROWEST;
    int width = narrow && terminal.ws_col < WIDEST ? terminal.ws_col : WIDEST;
    for (int at = column; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (at > column && at + 1 + length >= width)
            at = printf("\n%*s", column, "") - 1;
        at += printf("%s%.*s", at > column ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_option(const struct ttg_option *option)
{
    int at = printf("  ");
    if (option->letter)
        at += printf("-%c, ", option->letter);
    at += printf("--%s%s", !option->value && option->field ? "[no-]" : "", option->name);
    for (size_t i = 0; option->choices[i]; i++)
        at += printf("%c%s", i ? '|' : ' ', option->choices[i]);
    if (option->value && !option->choices[0])
        at += printf(" %s", option->value);
    if (at > HELP_COLUMN - 2)
        at = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - at, "");
    ttg_print_wrapped(option->help, HELP_COLUMN);
}

void ttg_print_options(const struct ttg_command_line *line)
{
    const char *heading = NULL;
    for (size_t i = 0; i < line->option_count; i++) {
        const struct ttg_option *option = &line->options[i];
        if (!option->help)
            continue;
        if (option->heading != heading)
            printf("\n%s:\n", heading = option->heading);
        print_option(option);
    }
}

void ttg_print_completions(struct ttg_command_line *line, const char *previous)
{
    const struct ttg_option *option = strncmp(previous, "--", 2) == 0 ? ttg_find_option(line, previous + 2) : NULL;
    if (option && option->value) {
        for (size_t i = 0; option->choices[i]; i++)
            puts(option->choices[i]);
        return;
    }
    for (option = line->options; option < line->options + line->option_count; option++) {
        printf("--%s\n", option->name);
        if (!option->value && option->field)
            printf("--no-%s\n", option->name);
    }
}
