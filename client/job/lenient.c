#include "client/job/lenient.h"

#include "client/job/maxima.h"

#include <ctype.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Gives the text as UTF-8 with no zero in it. */
static enum ttgrid_status decode(const char *path, const char *bytes, size_t size, char **decoded)
{
    /* Windows PowerShell saves text as UTF-16, with a mark. */
    const bool wide = size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    size_t room = wide ? 2 * size : size;
    char *text = calloc(room + 1, 1), *end = text;
    if (!text)
        return ttg_no_memory();
    bool ok = true;
    if (wide) {
        char *in = (char *)bytes;
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        ok = converter != (iconv_t)-1 && iconv(converter, &in, &size, &end, &room) != (size_t)-1;
        if (converter != (iconv_t)-1)
            iconv_close(converter);
    } else {
        end = mempcpy(text, bytes, size);
    }
    if (ok && text + strlen(text) == end) {
        *decoded = text;
        return TTGRID_OK;
    }
    free(text);
    return ttg_invalid("%s: not a job file: it is not text in UTF-8, or in UTF-16 with a byte-order mark", path);
}

struct rewriter {
    const char *in;
    char *out;
    char *comma; /* the last token, if it was a comma after a value */
    char last;   /* the last character that was not blank */
    unsigned line, depth;
};

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* Writes a space for each character up to end, so that lines and columns stay where they are. */
static void blank(struct rewriter *r, const char *end)
{
    for (; r->in < end; r->in++) {
        bool newline = *r->in == '\n' || (*r->in == '\r' && r->in[1] != '\n');
        r->line += newline;
        if ((*r->in & 0xc0) != 0x80)
            *r->out++ = newline ? '\n' : ' ';
    }
}

static void copy_string(struct rewriter *r)
{
    const char *end = r->in + 1;
    while (*end && *end != '"' && *end != '\n')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    end += *end == '"';
    r->out = mempcpy(r->out, r->in, (size_t)(end - r->in));
    r->in = end;
}

/* A word grows to at most twice its length. */
static void copy_word(struct rewriter *r, size_t length)
{
    static const char *const words[][2] = {
        {"True", "true"},   {"False", "false"},      {"None", "null"},
        {"NaN", "\"nan\""}, {"Infinity", "\"inf\""}, {"-Infinity", "\"-inf\""},
    };
    const char *word = r->in;
    r->in += length;
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (length == strlen(words[i][0]) && starts_with(word, words[i][0])) {
            r->out = stpcpy(r->out, words[i][1]);
            return;
        }
    }
    bool hexadecimal = length > 2 && word[0] == '0' && tolower((unsigned char)word[1]) == 'x';
    r->out += sprintf(r->out, hexadecimal ? "\"%.*s\"" : "%.*s", (int)length, word);
}

static void copy_token(struct rewriter *r)
{
    char first = *r->in;
    size_t word = 0;
    while (isalnum((unsigned char)r->in[word]) || (r->in[word] && strchr("+-._", r->in[word])))
        word++;
    if (first == '}' || first == ']') {
        r->depth -= r->depth > 0;
        if (r->comma)
            *r->comma = ' ';
    }
    r->depth += first == '{' || first == '[';
    r->comma = first == ',' && !strchr("[{,:", r->last) ? r->out : NULL;
    r->last = first;
    if (first == '"')
        copy_string(r);
    else if (word > 0)
        copy_word(r, word);
    else
        *r->out++ = *r->in++;
}

static enum ttgrid_status rewrite(const char *path, struct rewriter *r)
{
    while (*r->in) {
        if (isspace((unsigned char)*r->in)) {
            blank(r, r->in + 1);
        } else if (starts_with(r->in, "\xef\xbb\xbf")) {
            r->in += 3;
        } else if (starts_with(r->in, "\xc2\xa0")) { /* the no-break space of text copied from a web page */
            blank(r, r->in + 2);
        } else if (*r->in == '#' || starts_with(r->in, "//") || starts_with(r->in, "```")) { /* or Markdown's fence */
            blank(r, r->in + strcspn(r->in, "\r\n"));
        } else if (starts_with(r->in, "/*")) {
            const char *end = r->in + 2;
            while (*end && !starts_with(end, "*/"))
                end++;
            if (!*end)
                return ttg_invalid("%s:%u: this comment is never closed", path, r->line);
            blank(r, end + 2);
        } else if (*r->in == '\'' || starts_with(r->in, "\u201c") || starts_with(r->in, "\u201d")) {
            return ttg_invalid("%s:%u: JSON needs straight double quotes (\")", path, r->line);
        } else {
            copy_token(r);
            if (r->depth > TTG_MAX_JOB_NESTING)
                return ttg_invalid("%s:%u: nested deeper than the limit of %d levels", path, r->line,
                                   TTG_MAX_JOB_NESTING);
        }
    }
    *r->out = '\0';
    return r->last ? TTGRID_OK : ttg_invalid("%s: the job file is empty", path);
}

enum ttgrid_status ttg_strict_json(const char *path, const char *bytes, size_t size, char **json)
{
    char *text = NULL;
    enum ttgrid_status status = decode(path, bytes, size, &text);
    if (status != TTGRID_OK)
        return status;
    char *strict = malloc(2 * strlen(text) + 1);
    struct rewriter rewriter = {.in = text, .out = strict, .line = 1};
    status = strict ? rewrite(path, &rewriter) : ttg_no_memory();
    free(text);
    if (status == TTGRID_OK)
        *json = strict;
    else
        free(strict);
    return status;
}
