#include "plan/json_text.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_UTF8 = 4 };

/* The length of the character that text starts with, or 0 if it is not UTF-8. jansson is the judge. */
static size_t character_length(const char *text)
{
    if ((unsigned char)text[0] < 0x80)
        return 1;
    for (size_t length = 2; length <= LONGEST_UTF8 && text[length - 1]; length++) {
        json_t *character = json_stringn(text, length);
        if (character) {
            json_decref(character);
            return length;
        }
    }
    return 0;
}

json_t *ttg_json_text(const char *text)
{
    json_t *string = json_string(text);
    char *repaired = string ? NULL : strdup(text);
    if (!repaired)
        return string;
    for (char *at = repaired; *at;) {
        size_t length = character_length(at);
        if (length == 0)
            *at = '?';
        at += length;
    }
    string = json_string(repaired);
    free(repaired);
    return string;
}

void ttg_json_write_text(FILE *out, const char *text)
{
    json_t *string = ttg_json_text(text);
    if (json_dumpf(string, out, JSON_ENCODE_ANY) != 0)
        fputs("\"\"", out);
    json_decref(string);
}
