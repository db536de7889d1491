#include "compiler/own_inits.h"

#include <string.h>

#include "compiler/tokens.h"

static bool is_called(const char *end_of_name)
{
    const char next = end_of_name[strspn(end_of_name, " ")];
    return next == '(' || next == '<';
}

/* A variable may bear the name that the function's init would have. */
static bool has_other_use_for_init(const char *text, const char *function)
{
    const size_t length = strlen(function);
    for (const char *at = strstr(text, function); at; at = strstr(at + 1, function)) {
        const char *end = at + ttg_identifier_length(at);
        if (end == at + length + 5 && strncmp(at + length, "_init", 5) == 0 && strchr("=;{[", end[strspn(end, " ")]))
            return true;
    }
    return false;
}

/* It reads directives too, since calls often stand in macros. A name too many costs nothing. */
static void find_calls(const char *text, struct ttg_strings *names)
{
    static const char ending[] = "_tile";
    const size_t ending_length = sizeof ending - 1;
    for (const char *at = text; *at;) {
        const size_t length = ttg_identifier_length(at);
        const char *end = at + length;
        if (length > ending_length && memcmp(end - ending_length, ending, ending_length) == 0 && is_called(end) &&
            ttg_strings_find(names, at, length) == names->count)
            ttg_strings_add(names, "%.*s", (int)length, at);
        at += length ? length : 1;
    }
}

bool ttg_write_source_with_own_inits(FILE *unit, const struct ttg_task *task, const char *source, const char *text)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    struct ttg_strings names = {0};
    if (kernel->processor == TTG_COMPUTE && (!kernel->stock || task->build->options.check)) {
        find_calls(text, &names);
        for (size_t i = 0; i < kernel->define_count; i++)
            find_calls(kernel->defines[i].value, &names);
    }
    for (size_t i = 0; i < names.count; i++)
        fprintf(unit, "%s\"%s\"", i ? "," : "#define TTGRID_TILE_CALLS ", names.items[i]);
    if (names.count > 0)
        fputs("\n#include <ttgrid_sfpi/own_inits.h>\n", unit);
    fprintf(unit, "#include \"%s\"\n", source);
    for (size_t i = 0; i < names.count; i++)
        if (!has_other_use_for_init(text, names.items[i]))
            fprintf(unit, "#ifndef %s_init\nTTGRID_OWN_INIT_OF(%s)\n#endif\n", names.items[i], names.items[i]);
    const bool whole = !names.incomplete;
    ttg_strings_free(&names);
    return whole;
}
