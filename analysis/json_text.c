#include "analysis/json_text.h"

#include <jansson.h>
#include <stdbool.h>

static bool is_utf8(const char *text)
{
    json_t *string = json_string(text);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

void ttg_json_text(FILE *out, const char *text)
{
    bool checked = false, valid = false;
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= 0x80 && !checked) {
            checked = true;
            valid = is_utf8(text);
        }
        if (*at < ' ' || *at == '"' || *at == '\\')
            fprintf(out, "\\u%04x", *at);
        else
            fputc(*at < 0x80 || valid ? *at : '?', out);
    }
    fputc('"', out);
}
