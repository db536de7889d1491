#include "compiler/bindings.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "compiler/tokens.h"

enum { RTA, CRTA, TENSOR, DFB, SCRATCH, SEM, KINDS };

static const struct {
    const char *name;
    uint32_t limit;
} kinds[KINDS] = {
    [RTA] = {"rta", TTG_MAX_RUNTIME_ARGS},       [CRTA] = {"crta", TTG_MAX_RUNTIME_ARGS},
    [TENSOR] = {"tensor", TTG_MAX_RUNTIME_ARGS}, [DFB] = {"dfb", TTG_MAX_CBS},
    [SCRATCH] = {"scratch", TTG_MAX_CBS},        [SEM] = {"sem", TTG_SEMAPHORES},
};

static bool is_identifier(const char *text) { return text[0] && text[ttg_identifier_length(text)] == '\0'; }

static size_t find_kind(const char *name, size_t length)
{
    size_t kind = 0;
    while (kind < KINDS && (strlen(kinds[kind].name) != length || memcmp(kinds[kind].name, name, length) != 0))
        kind++;
    return kind;
}

/* Whether the text is NAME[PLACE], which names a member of a sequence of tensors. */
static bool is_member(const char *text, unsigned long *place)
{
    size_t length = ttg_identifier_length(text);
    if (length == 0 || text[length] != '[' || !isdigit((unsigned char)text[length + 1]))
        return false;
    char *end;
    *place = strtoul(text + length + 1, &end, 10);
    return strcmp(end, "]") == 0;
}

/* `prefix` counts the letters of a member's name up to its place. */
static const struct ttg_named_word *find_member(const struct ttg_kernel_description *kernel, const char *name,
                                                size_t prefix, unsigned long place)
{
    char suffix[24];
    snprintf(suffix, sizeof suffix, "%lu]", place);
    for (size_t i = 0; i < kernel->named_arg_count; i++) {
        const struct ttg_named_word *arg = &kernel->named_args[i];
        if (strncmp(arg->name, name, prefix) == 0 && strcmp(arg->name + prefix, suffix) == 0)
            return arg;
    }
    return NULL;
}

/* The first member writes the whole sequence. The others check that they are part of it. */
static bool write_member(FILE *unit, struct ttg_task *task, const char *name, unsigned long place)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    const char *own = strrchr(name, ':') + 1;
    size_t prefix = strcspn(name, "[") + 1;
    if (!find_member(kernel, name, prefix, place) || (place > 0 && !find_member(kernel, name, prefix, place - 1)))
        return ttg_refuse(&task->failure, TTG_BAD_INPUT,
                          "the binding %s of %s is in a sequence, whose places must count up from 0", name, task->name);
    if (place > 0)
        return true;
    fprintf(unit, " TTGRID_BIND_tensors(%.*s", (int)ttg_identifier_length(own), own);
    for (const struct ttg_named_word *member; (member = find_member(kernel, name, prefix, place)) != NULL; place++)
        fprintf(unit, ", %" PRIu32, member->value);
    fputc(')', unit);
    return true;
}

bool ttg_write_bindings(FILE *unit, struct ttg_task *task)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    uint32_t ends[KINDS] = {0};
    bool any = false;
    fputs("#define TTGRID_BINDINGS", unit);
    for (size_t i = 0; i < kernel->named_arg_count; i++) {
        const char *name = kernel->named_args[i].name, *colons = strstr(name, "::");
        uint32_t value = kernel->named_args[i].value;
        if (is_identifier(name))
            fprintf(unit, " TTGRID_BIND_cta(%s, %" PRIu32 ")", name, value);
        if (!colons)
            continue;
        size_t kind = find_kind(name, (size_t)(colons - name));
        unsigned long place = 0;
        bool in_sequence = kind == TENSOR && is_member(colons + 2, &place);
        if (kind == KINDS || !(in_sequence || is_identifier(colons + 2)))
            return ttg_refuse(&task->failure, TTG_BAD_INPUT,
                              "the binding \"%s\" of %s must be dfb, tensor, sem, scratch, rta or crta, then ::NAME",
                              name, task->name);
        if (value >= kinds[kind].limit)
            return ttg_refuse(&task->failure, TTG_BAD_INPUT, "the binding %s of %s must be below %" PRIu32, name,
                              task->name, kinds[kind].limit);
        if (!in_sequence)
            fprintf(unit, " TTGRID_BIND_%s(%s, %" PRIu32 ")", kinds[kind].name, colons + 2, value);
        else if (!write_member(unit, task, name, place))
            return false;
        ends[kind] = MAX(ends[kind], value + 1);
        any = true;
    }
    fprintf(unit, "\n#define TTGRID_NAMED_RTAS %" PRIu32 "\n#define TTGRID_NAMED_CRTAS %" PRIu32 "\n", ends[RTA],
            MAX(ends[CRTA], ends[TENSOR]));
    fprintf(unit, "#define TTGRID_BOUND_TENSORS %" PRIu32 "\n%s", ends[TENSOR],
            any ? "#define TTGRID_HAS_BINDINGS\n" : "");
    return true;
}

/* Writes an argument for each parameter in the list that `opening` starts. A parameter's name is its last word. */
static void write_arguments(FILE *unit, struct ttg_token opening, const char *closing)
{
    fputc(*opening.text, unit);
    struct ttg_token name = {0};
    for (struct ttg_token token = ttg_next_token(opening); token.length; token = ttg_next_token(token)) {
        bool last = ttg_token_is(token, closing);
        if ((last || ttg_token_is(token, ",")) && name.length && !ttg_token_is(name, "void"))
            fprintf(unit, "get_arg(args::%.*s)%s", name.length, name.text, last ? "" : ", ");
        if (last)
            break;
        if (ttg_identifier_length(token.text) > 0)
            name = token;
    }
    fputs(closing, unit);
}

static void write_call(FILE *unit, struct ttg_token marker, struct ttg_token template_opening)
{
    struct ttg_token name = marker, opening = ttg_next_token(marker);
    for (; opening.length && !ttg_token_is(opening, "("); opening = ttg_next_token(opening))
        name = opening;
    fprintf(unit, "#define TTGRID_KERNEL_CALL %.*s", name.length, name.text);
    if (template_opening.length)
        write_arguments(unit, template_opening, ">");
    if (opening.length)
        write_arguments(unit, opening, ")");
    fputc('\n', unit);
}

void ttg_write_kernel_call(FILE *unit, const char *text)
{
    struct ttg_token template_opening = {0};
    for (struct ttg_token token = ttg_next_token((struct ttg_token){text, 0}); token.length;
         token = ttg_next_token(token)) {
        if (ttg_token_is(token, "TT_KERNEL")) {
            write_call(unit, token, template_opening);
            break;
        }
        if (ttg_token_is(token, "template"))
            template_opening = ttg_next_token(token);
        else if (ttg_token_is(token, ";") || ttg_token_is(token, "{") || ttg_token_is(token, "}"))
            template_opening.length = 0;
    }
}
