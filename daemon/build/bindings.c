#include "daemon/build/bindings.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { RTA, CRTA, TENSOR, DFB, SCRATCH, SEM, KINDS };

static const struct {
    const char *name;
    uint32_t limit;
} kinds[KINDS] = {
    [RTA] = {"rta", TTG_MAX_RUNTIME_ARGS},       [CRTA] = {"crta", TTG_MAX_RUNTIME_ARGS},
    [TENSOR] = {"tensor", TTG_MAX_RUNTIME_ARGS}, [DFB] = {"dfb", TTG_MAX_CBS},
    [SCRATCH] = {"scratch", TTG_MAX_CBS},        [SEM] = {"sem", TTG_SEMAPHORES},
};

static bool in_word(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

size_t ttg_identifier_length(const char *text)
{
    size_t length = 0;
    while (in_word(text[length]))
        length++;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

static bool is_identifier(const char *text) { return text[0] && text[ttg_identifier_length(text)] == '\0'; }

static size_t find_kind(const char *name, size_t length)
{
    size_t kind = 0;
    while (kind < KINDS && (strlen(kinds[kind].name) != length || memcmp(kinds[kind].name, name, length) != 0))
        kind++;
    return kind;
}

bool ttg_write_bindings(FILE *unit, struct ttg_task *task)
{
    const Ttg__Kernel *kernel = task->target->kernel;
    uint32_t ends[KINDS] = {0};
    bool any = false;
    fputs("#define TTGRID_BINDINGS", unit);
    for (size_t i = 0; i < kernel->n_named_compile_time_args; i++) {
        const char *name = kernel->named_compile_time_args[i]->name, *colons = strstr(name, "::");
        uint32_t value = kernel->named_compile_time_args[i]->value;
        if (is_identifier(name))
            fprintf(unit, " TTGRID_BIND_cta(%s, %" PRIu32 ")", name, value);
        if (!colons)
            continue;
        size_t kind = find_kind(name, (size_t)(colons - name));
        if (kind == KINDS || !is_identifier(colons + 2))
            return ttg_task_fail(task, TTG__FAILURE__KIND__BAD_INPUT,
                                 "the binding \"%s\" of %s must be dfb, tensor, sem, scratch, rta or crta, then ::NAME",
                                 name, task->name);
        if (value >= kinds[kind].limit)
            return ttg_task_fail(task, TTG__FAILURE__KIND__BAD_INPUT, "the binding %s of %s must be below %" PRIu32,
                                 name, task->name, kinds[kind].limit);
        fprintf(unit, " TTGRID_BIND_%s(%s, %" PRIu32 ")", kinds[kind].name, colons + 2, value);
        ends[kind] = MAX(ends[kind], value + 1);
        any = true;
    }
    fprintf(unit, "\n#define TTGRID_NAMED_RTAS %" PRIu32 "\n#define TTGRID_NAMED_CRTAS %" PRIu32 "\n", ends[RTA],
            MAX(ends[CRTA], ends[TENSOR]));
    fprintf(unit, "#define TTGRID_BOUND_TENSORS %" PRIu32 "\n%s", ends[TENSOR],
            any ? "#define TTGRID_HAS_BINDINGS\n" : "");
    return true;
}

/* A word, a quoted literal or one other character. At the end of the text its length is 0. */
struct token {
    const char *text;
    int length;
};

static const char *skip_blanks(const char *at)
{
    for (;;) {
        const char *comment_end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (comment_end)
            at = comment_end + 2;
        else if (*at == '#' || strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n");
        else if (isspace((unsigned char)*at))
            at++;
        else
            return at;
    }
}

static struct token next_token(struct token last)
{
    const char *start = skip_blanks(last.text + last.length), *end = start + (*start != '\0');
    while (in_word(*start) && in_word(*end))
        end++;
    if (*start == '"' || *start == '\'') {
        while (*end && *end != *start && *end != '\n')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        end += *end != '\0';
    }
    return (struct token){start, (int)(end - start)};
}

static bool token_is(struct token token, const char *text)
{
    return (size_t)token.length == strlen(text) && memcmp(token.text, text, strlen(text)) == 0;
}

/* Writes an argument for each parameter in the list that `opening` starts. A parameter's name is its last word. */
static void write_arguments(FILE *unit, struct token opening, const char *closing)
{
    fputc(*opening.text, unit);
    struct token name = {0};
    for (struct token token = next_token(opening); token.length; token = next_token(token)) {
        bool last = token_is(token, closing);
        if ((last || token_is(token, ",")) && name.length && !token_is(name, "void"))
            fprintf(unit, "get_arg(args::%.*s)%s", name.length, name.text, last ? "" : ", ");
        if (last)
            break;
        if (in_word(*token.text))
            name = token;
    }
    fputs(closing, unit);
}

static void write_call(FILE *unit, struct token marker, struct token template_opening)
{
    struct token name = marker, opening = next_token(marker);
    for (; opening.length && !token_is(opening, "("); opening = next_token(opening))
        name = opening;
    fprintf(unit, "#define TTGRID_KERNEL_CALL %.*s", name.length, name.text);
    if (template_opening.length)
        write_arguments(unit, template_opening, ">");
    if (opening.length)
        write_arguments(unit, opening, ")");
    fputc('\n', unit);
}

void ttg_write_kernel_call(FILE *unit, const char *source)
{
    char *text = ttg_read_whole(source, NULL);
    if (!text)
        return;
    struct token template_opening = {0};
    for (struct token token = next_token((struct token){text, 0}); token.length; token = next_token(token)) {
        if (token_is(token, "TT_KERNEL")) {
            write_call(unit, token, template_opening);
            break;
        }
        if (token_is(token, "template"))
            template_opening = next_token(token);
        else if (token_is(token, ";") || token_is(token, "{") || token_is(token, "}"))
            template_opening.length = 0;
    }
    free(text);
}
