#include "client/lib/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "client/lib/status.h"

enum { MAX_NAME = 96, MAX_LISTED = 32 };

/* Keeps what tells names apart, and returns its length. A number stays whole: "-1" is not "1", nor "1.0" "0". */
static size_t fold(const char *name, char folded[MAX_NAME])
{
    const bool is_word = isalpha((unsigned char)name[strspn(name, " \t-_")]);
    for (const char *separator; is_word && (separator = strpbrk(name, ".:")) != NULL;)
        name = separator + 1;
    size_t length = 0;
    for (; *name && length < MAX_NAME - 1; name++)
        if (!isspace((unsigned char)*name) && !(is_word && (*name == '_' || *name == '-')))
            folded[length++] = (char)tolower((unsigned char)*name);
    folded[length] = '\0';
    return length;
}

int ttg_find_name(const char *text, const char *const *names)
{
    char typed[MAX_NAME], name[MAX_NAME];
    fold(text ? text : "", typed);
    for (int i = 0; names[i]; i++) {
        fold(names[i], name);
        if (strcmp(typed, name) == 0)
            return i;
    }
    return -1;
}

int ttg_truth_of(const char *text)
{
    if (!text || strpbrk(text, ".:-_")) /* the file "run.1" or an option, after a flag */
        return -1;
    int index = ttg_find_name(text, TTG_NAMES("false", "true", "0", "1", "no", "yes", "off", "on"));
    return index < 0 ? -1 : index % 2;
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

void ttg_suggest(struct ttg_suggestion *suggestion, const char *candidate)
{
    char typed[MAX_NAME], name[MAX_NAME];
    size_t typed_length = fold(suggestion->text, typed), length = fold(candidate, name);
    size_t shorter = MIN(typed_length, length), edits = distance(typed, typed_length, name, length);
    bool slip = edits == 0 || (edits <= (shorter + 2) / 4 && edits < shorter);
    bool part = shorter >= 3 && (strstr(typed, name) || strstr(name, typed));
    if (!(slip || part) || (suggestion->hint[0] && edits >= suggestion->distance))
        return;
    suggestion->distance = edits;
    snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean \"%s\"?", candidate);
}

/* Appends "a, b or c". */
static void list_names(char *text, size_t size, const char *const *names)
{
    for (size_t i = 0; names[i] && i <= MAX_LISTED; i++) {
        size_t used = strlen(text);
        const char *separator = i == 0 ? "" : names[i + 1] ? ", " : " or ";
        snprintf(text + used, size - used, "%s%s", separator, i == MAX_LISTED && names[i + 1] ? "..." : names[i]);
    }
}

struct ttg_suggestion ttg_advise_name(const char *text, const char *const *names)
{
    struct ttg_suggestion advice = {.text = text};
    for (size_t i = 0; names[i]; i++)
        ttg_suggest(&advice, names[i]);
    if (!advice.hint[0]) {
        stpcpy(advice.hint, names[0] ? "; expected " : "; there is none to choose from");
        list_names(advice.hint, sizeof advice.hint, names);
    }
    return advice;
}

enum ttgrid_status ttg_name_choose(const char *what, const char *text, const char *const *choices, int *index)
{
    int found = ttg_find_name(text, choices);
    if (found >= 0) {
        *index = found;
        return TTGRID_OK;
    }
    char list[TTG_ERROR_MAX / 2] = "";
    list_names(list, sizeof list, choices);
    return ttg_invalid("%s must be %s, not \"%.80s\"", what, list, text ? text : "");
}
