/* The source files that the report points into. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/report/writer.h"

enum { WHOLE_FILE_BYTES = 128 << 10, WHOLE_FILES_BYTES = 512 << 10, QUOTE_CONTEXT = 3 };

static int64_t file_number(struct ttg_writer *writer, const char *path)
{
    for (uint32_t file = 0; file < writer->file_count; file++)
        if (strcmp(writer->files[file], path) == 0)
            return file;
    if (!path[0] || writer->file_count == TTG_REPORT_FILES)
        return -1;
    writer->files[writer->file_count] = path;
    return writer->file_count++;
}

static bool is_quoted(const struct ttg_writer *writer, uint32_t file, uint32_t line, uint32_t context)
{
    for (const struct ttg_quote *quote = writer->quotes; quote < writer->quotes + writer->quote_count; quote++)
        if (quote->file == file && line + context >= quote->line && line <= quote->line + context)
            return true;
    return false;
}

void ttg_put_place(struct ttg_writer *writer, struct ttg_place place, bool quoted)
{
    int64_t file = file_number(writer, place.file);
    ttg_put_integer(writer, "file", file);
    ttg_put_count(writer, "line", place.line);
    if (quoted && file >= 0 && place.line != 0 && writer->quote_count < TTG_REPORT_QUOTES &&
        !is_quoted(writer, (uint32_t)file, place.line, 0))
        writer->quotes[writer->quote_count++] = (struct ttg_quote){(uint32_t)file, place.line};
}

/* A number among the lines is that of the next one. */
static void put_lines(struct ttg_writer *writer, uint32_t file, FILE *in, bool whole)
{
    char *text = NULL;
    size_t capacity = 0;
    for (uint32_t line = 1, expected = 1; getline(&text, &capacity, in) >= 0; line++) {
        if (!whole && !is_quoted(writer, file, line, QUOTE_CONTEXT))
            continue;
        if (line != expected)
            ttg_put_count(writer, NULL, line);
        ttg_put_line(writer, text);
        expected = line + 1;
    }
    free(text);
}

static FILE *open_source(const struct ttg_report *report, const char *path, struct stat *status)
{
    char absolute[PATH_MAX];
    int length = snprintf(absolute, sizeof absolute, "%s/%s", path[0] == '/' ? "" : report->resources, path);
    bool is_file = length < PATH_MAX && stat(absolute, status) == 0 && S_ISREG(status->st_mode);
    return is_file ? fopen(absolute, "re") : NULL;
}

void ttg_put_files(struct ttg_writer *writer)
{
    off_t room = WHOLE_FILES_BYTES;
    ttg_put_open(writer, "files", '[');
    for (uint32_t file = 0; file < writer->file_count; file++) {
        const char *path = writer->files[file];
        struct stat status;
        FILE *in = open_source(writer->report, path, &status);
        bool whole = in && status.st_size <= WHOLE_FILE_BYTES && status.st_size <= room;
        room -= whole ? status.st_size : 0;
        ttg_put_open(writer, NULL, '{');
        ttg_put_text(writer, "path", path);
        ttg_put_bool(writer, "whole", whole);
        ttg_put_open(writer, "lines", '[');
        if (in) {
            put_lines(writer, file, in, whole);
            fclose(in);
        }
        ttg_put_close(writer, ']');
        ttg_put_close(writer, '}');
    }
    ttg_put_close(writer, ']');
}
