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

struct ttg_token ttg_next_token(struct ttg_token last)
{
    const char *start = skip_blanks(last.text + last.length), *end = start + (*start != '\0');
    while (in_word(*start) && in_word(*end))
        end++;
    if (*start == '"' || *start == '\'') {
        while (*end && *end != *start && *end != '\n')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        end += *end != '\0';
    }
    return (struct ttg_token){start, (int)(end - start)};
}

bool ttg_token_is(struct ttg_token token, const char *text)
{
    return (size_t)token.length == strlen(text) && memcmp(token.text, text, strlen(text)) == 0;
}
