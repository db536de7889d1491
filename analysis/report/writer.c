#include "analysis/report/writer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "plan/json_text.h"

enum { LONGEST_LINE = 1000 };

static void start_value(struct ttg_writer *writer, const char *key)
{
    if (writer->needs_comma)
        fputc(',', writer->out);
    if (key)
        fprintf(writer->out, "\"%s\":", key);
    writer->needs_comma = true;
}

void ttg_put_open(struct ttg_writer *writer, const char *key, char bracket)
{
    start_value(writer, key);
    fputc(bracket, writer->out);
    writer->needs_comma = false;
}

void ttg_put_close(struct ttg_writer *writer, char bracket)
{
    fputc(bracket, writer->out);
    writer->needs_comma = true;
}

void ttg_put_integer(struct ttg_writer *writer, const char *key, int64_t value)
{
    start_value(writer, key);
    fprintf(writer->out, "%" PRId64, value);
}

void ttg_put_count(struct ttg_writer *writer, const char *key, uint64_t value)
{
    start_value(writer, key);
    fprintf(writer->out, "%" PRIu64, value);
}

void ttg_put_real(struct ttg_writer *writer, const char *key, double value)
{
    start_value(writer, key);
    fprintf(writer->out, "%.6g", isfinite(value) ? value : 0);
}

void ttg_put_bool(struct ttg_writer *writer, const char *key, bool value)
{
    start_value(writer, key);
    fputs(value ? "true" : "false", writer->out);
}

void ttg_put_text(struct ttg_writer *writer, const char *key, const char *text)
{
    start_value(writer, key);
    ttg_json_write_text(writer->out, text);
}

void ttg_put_xy(struct ttg_writer *writer, const char *key, struct ttg_xy xy)
{
    start_value(writer, key);
    fprintf(writer->out, "[%u,%u]", xy.x, xy.y);
}

static bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

void ttg_put_line(struct ttg_writer *writer, const char *text)
{
    char line[LONGEST_LINE + sizeof "..."];
    size_t whole = strcspn(text, "\n");
    whole -= whole > 0 && text[whole - 1] == '\r';
    size_t length = whole < LONGEST_LINE ? whole : LONGEST_LINE;
    while (length > 0 && continues_character(text[length]))
        length--;
    snprintf(line, sizeof line, "%.*s%s", (int)length, text, length < whole ? "..." : "");
    ttg_put_text(writer, NULL, line);
}
