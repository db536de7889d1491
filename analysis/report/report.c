#include "analysis/report/report.h"

#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/report/writer.h"
#include "proto/wire/report_page.h"

/* From embed.py. */
extern const unsigned char ttg_report_viewer[];

static void put_names(struct ttg_writer *writer, const char *key, const char *const *names, uint32_t count)
{
    ttg_put_open(writer, key, '[');
    for (uint32_t i = 0; i < count; i++)
        ttg_put_text(writer, NULL, names[i]);
    ttg_put_close(writer, ']');
}

static void put_traffic(struct ttg_writer *writer, const struct ttg_traffic *traffic)
{
    ttg_put_open(writer, "traffic", '{');
    ttg_put_count(writer, "dramRead", traffic->dram_read_bytes);
    ttg_put_count(writer, "dramWritten", traffic->dram_write_bytes);
    ttg_put_count(writer, "multicast", traffic->multicast_bytes);
    ttg_put_close(writer, '}');
}

static void put_passages(struct ttg_writer *writer, const char *key, const struct ttg_passages *passages)
{
    ttg_put_open(writer, key, '[');
    for (const struct ttg_passage *passage = passages->first; passage; passage = passage->next) {
        ttg_put_open(writer, NULL, '[');
        ttg_put_count(writer, NULL, passage->core);
        ttg_put_count(writer, NULL, passage->stream);
        for (const char *line = passage->text; *line; line += *line == '\n') {
            ttg_put_line(writer, line);
            line = strchrnul(line, '\n');
        }
        ttg_put_close(writer, ']');
    }
    ttg_put_close(writer, ']');
}

static void put_program(struct ttg_writer *writer)
{
    const struct ttg_report *report = writer->report;
    ttg_put_open(writer, NULL, '{');
    ttg_put_text(writer, "version", TTG_VERSION);
    ttg_put_text(writer, "name", report->name);
    ttg_put_bool(writer, "launched", report->launched);
    ttg_put_bool(writer, "completed", report->completed);
    put_names(writer, "processors", ttg_processor_names, TTG_PROCESSORS);
    put_names(writer, "streams", ttg_stream_names, TTG_STREAMS);
    put_traffic(writer, &report->traffic);
    ttg_put_layout(writer);
    ttg_put_faults(writer);
    ttg_put_time(writer);
    put_passages(writer, "firstPrints", &report->transcript->head);
    ttg_put_count(writer, "printsLeftOut", report->transcript->lines_left_out);
    put_passages(writer, "lastPrints", &report->transcript->tail);
    ttg_put_files(writer);
    ttg_put_close(writer, '}');
}

/* Closes a stream in memory. Returns its text, or NULL if some of it is lost. */
static char *finish(FILE *out, char **text, bool whole)
{
    whole &= !ferror(out);
    if (fclose(out) == 0 && whole)
        return *text;
    free(*text);
    return NULL;
}

static char *make_data(const struct ttg_report *report)
{
    char *data = NULL;
    size_t size;
    struct ttg_writer writer = {
        .report = report, .out = open_memstream(&data, &size), .budget.bytes_left = SIZE_MAX / 2};
    if (!writer.out)
        return NULL;
    __fsetlocking(writer.out, FSETLOCKING_BYCALLER);
    put_program(&writer);
    return finish(writer.out, &data, writer.budget.fault == TTG_TIMING_OK);
}

char *ttg_report_page(const struct ttg_report *report, size_t *size)
{
    char *data = make_data(report), *page = NULL;
    FILE *out = data ? open_memstream(&page, size) : NULL;
    if (out) {
        fputs((const char *)ttg_report_viewer, out);
        fputs(TTG_REPORT_DATA_TAG ">", out);
        ttg_write_report_data(out, data);
        page = finish(out, &page, true);
    }
    free(data);
    return page;
}
