#include "client/job/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_NAME = 96, MAX_LISTED = 32 };

/* Keeps what tells names apart. Returns its length. */
static size_t fold(const char *name, char folded[MAX_NAME])
{
    size_t length = 0;
    for (; *name && length < MAX_NAME - 1; name++)
        if (*name != '_' && *name != '-' && !isspace((unsigned char)*name))
            folded[length++] = (char)tolower((unsigned char)*name);
    folded[length] = '\0';
    return length;
}

static const char *without_prefix(const char *typed)
{
    const char *name = typed;
    if (!isalpha((unsigned char)*typed)) /* so that "1.0" is not the name "0" */
        return typed;
    for (; *typed; typed++)
        if (*typed == '.' || *typed == ':')
            name = typed + 1;
    return name;
}

/* Ignores letter case, dashes, underscores and a prefix such as "ttnn.MathFidelity." or "tt::DataFormat::". */
static bool name_matches(const char *typed, const char *name)
{
    char a[MAX_NAME], b[MAX_NAME];
    fold(without_prefix(typed), a);
    fold(name, b);
    return strcmp(a, b) == 0;
}

int ttg_find_name(const char *typed, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (name_matches(typed, names[i]))
            return i;
    return -1;
}

/* The number of insertions, deletions, changes and swaps of neighbours that turn a into b. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][MAX_NAME] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(row[j], above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *ttg_nearest_name(const char *typed, const char *const *names)
{
    char a[MAX_NAME], b[MAX_NAME];
    size_t a_length = fold(without_prefix(typed), a), best = MAX_NAME;
    const char *nearest = NULL;
    for (; *names; names++) {
        size_t b_length = fold(*names, b), shorter = MIN(a_length, b_length);
        size_t edits = distance(a, a_length, b, b_length);
        bool slip = edits == 0 || (edits <= (shorter + 2) / 4 && edits < shorter);
        bool part = shorter >= 3 && (strstr(a, b) || strstr(b, a));
        if ((slip || part) && edits < best) {
            best = edits;
            nearest = *names;
        }
    }
    return nearest;
}

const char *ttg_advise_name(const char *typed, const char *const *names, char *buffer, size_t size)
{
    const char *nearest = ttg_nearest_name(typed, names);
    if (nearest) {
        snprintf(buffer, size, "did you mean \"%s\"?", nearest);
        return buffer;
    }
    snprintf(buffer, size, "%s", names[0] ? "expected " : "there is none to choose from");
    for (size_t i = 0; names[i] && i <= MAX_LISTED; i++) {
        size_t used = strlen(buffer);
        snprintf(buffer + used, size - used, "%s%s",
                 i == 0         ? ""
                 : names[i + 1] ? ", "
                                : " or ",
                 i == MAX_LISTED && names[i + 1] ? "..." : names[i]);
    }
    return buffer;
}
