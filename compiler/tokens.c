#include "compiler/tokens.h"

#include <ctype.h>
#include <string.h>

static bool in_word(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

size_t ttg_identifier_length(const char *text)
{
    size_t length = 0;
    while (in_word(text[length]))
        length++;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

/* What is never closed runs to the end of the text. */
static const char *end_after(const char *at, const char *closing)
{
    const char *found = strstr(at, closing);
    return found ? found + strlen(closing) : strchr(at, '\0');
}

static const char *skip_blanks(const char *at, bool directives_too)
{
    for (;;) {
        if (strncmp(at, "/*", 2) == 0)
            at = end_after(at + 2, "*/");
        else if ((directives_too && *at == '#') || strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n");
        else if (isspace((unsigned char)*at) || (at[0] == '\\' && isspace((unsigned char)at[1])))
            at++;
        else
            return at;
    }
}

static const char *end_of_number(const char *at)
{
    while (in_word(*at) || *at == '.' || (*at == '\'' && in_word(at[1])) ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

static const char *end_of_raw_string(const char *quote)
{
    enum { MAX_DELIMITER = 16 };
    char closing[MAX_DELIMITER + 3];
    const char *opening = memchr(quote, '(', strnlen(quote, MAX_DELIMITER + 2));
    if (!opening)
        return quote;
    snprintf(closing, sizeof closing, ")%.*s\"", (int)(opening - quote - 1), quote + 1);
    return end_after(opening, closing);
}

static struct ttg_token token_at(const char *start)
{
    const char *end = start + (*start != '\0');
    if (isdigit((unsigned char)start[*start == '.']))
        end = end_of_number(end);
    while (in_word(*start) && in_word(*end))
        end++;
    if (in_word(*start) && end[-1] == 'R' && *end == '"')
        end = end_of_raw_string(end);
    if (*start == '"' || *start == '\'') {
        while (*end && *end != *start && *end != '\n')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        end += *end != '\0';
    }
    return (struct ttg_token){start, (int)(end - start)};
}

struct ttg_token ttg_next_token(struct ttg_token last) { return token_at(skip_blanks(last.text + last.length, true)); }

struct ttg_token ttg_next_written_token(struct ttg_token last)
{
    return token_at(skip_blanks(last.text + last.length, false));
}

bool ttg_token_is(struct ttg_token token, const char *text)
{
    return (size_t)token.length == strlen(text) && memcmp(token.text, text, strlen(text)) == 0;
}

void ttg_write_quoted(FILE *file, const char *text)
{
    fputc('"', file);
    for (; *text; text++)
        fprintf(file, isalnum((unsigned char)*text) || *text == '_' ? "%c" : "\\%03o", (unsigned char)*text);
    fputc('"', file);
}
