#include "compiler/diagnostics.h"

#include <search.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct merger {
    FILE *merged;
    void *said; /* a tree of struct headline */
};

struct headline {
    const char *text;
    size_t length;
    const char *output; /* the first that had it */
};

static int compare_headlines(const void *left, const void *right)
{
    const struct headline *a = left, *b = right;
    return a->length != b->length ? (a->length < b->length ? -1 : 1) : memcmp(a->text, b->text, a->length);
}

/* Within one output a headline may recur, for another instance of a template. */
static bool is_news(struct merger *merger, struct headline line)
{
    struct headline *copy = malloc(sizeof *copy);
    if (!copy)
        return true;
    *copy = line;
    struct headline **first = tsearch(copy, &merger->said, compare_headlines);
    if (!first || *first != copy)
        free(copy);
    return !first || (*first)->output == line.output;
}

static bool has(const char *line, size_t length, const char *words)
{
    return memmem(line, length, words, strlen(words)) != NULL;
}

/* g++ says this of a pointer that is cast to 32 bits, as on the chip any may be. No option silences it. */
static bool is_groundless(const char *line, size_t length)
{
    return has(line, length, "loses precision [-fpermissive]");
}

/* A diagnostic is lines that say where it was met, a headline, and then indented source and notes. */
static void add_output(struct merger *merger, const char *output)
{
    const char *unwritten = output;
    bool shown = true;
    for (const char *line = output, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        const size_t length = (size_t)(end - line);
        end += *end == '\n';
        const bool indented = *line == ' ';
        if (!indented && (has(line, length, "error: ") || has(line, length, "warning: ")))
            shown = !is_groundless(line, length) && is_news(merger, (struct headline){line, length, output});
        else if (indented ? unwritten < line : !has(line, length, " note: "))
            continue;
        if (shown)
            fwrite(unwritten, 1, (size_t)(end - unwritten), merger->merged);
        unwritten = end;
    }
    /* clang's count of errors would be wrong for the whole. */
    if (!strstr(unwritten, " generated.\n") && is_news(merger, (struct headline){unwritten, strlen(unwritten), output}))
        fputs(unwritten, merger->merged);
}

char *ttg_diagnostics_merge(char *const *outputs, size_t count)
{
    char *text = NULL;
    size_t size;
    struct merger merger = {.merged = open_memstream(&text, &size)};
    if (!merger.merged)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (outputs[i])
            add_output(&merger, outputs[i]);
    tdestroy(merger.said, free);
    if (fclose(merger.merged) == 0)
        return text;
    free(text);
    return NULL;
}
