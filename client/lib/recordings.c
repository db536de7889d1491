/* The daemon reports on one program at a time. These join the programs of a result, in the order that they ran. */
#include <string.h>

#include "client/lib/result.h"
#include "proto/wire/report_page.h"

static const char *step_title(const struct ttgrid_result *result, size_t step)
{
    const char *op = json_string_value(json_object_get(json_array_get(result->steps, step), "op"));
    return op ? op : "program";
}

static const char *gravest_level(const struct ttgrid_result *result, size_t step)
{
    const char *level = "";
    for (const struct ttgrid_finding *finding = result->findings; finding; finding = finding->next)
        if (finding->step == step && strcmp(level, "error") != 0 && strcmp(finding->message->level, "note") != 0)
            level = finding->message->level;
    return level;
}

void ttg_write_report(FILE *out, const struct ttgrid_result *result)
{
    size_t pages = 0;
    for (const struct ttg_program_record *record = result->programs; record; record = record->next)
        pages += record->message->report.len > 0;
    bool first = true;
    for (const struct ttg_program_record *record = result->programs; record; record = record->next) {
        ProtobufCBinaryData page = record->message->report;
        size_t tag_length = strlen(TTG_REPORT_DATA_TAG);
        const uint8_t *tag = page.len > 0 ? memmem(page.data, page.len, TTG_REPORT_DATA_TAG, tag_length) : NULL;
        if (!tag)
            continue;
        if (pages == 1) {
            fwrite(page.data, 1, page.len, out);
            return;
        }
        size_t viewer_length = (size_t)(tag - page.data);
        if (first)
            fwrite(page.data, 1, viewer_length, out);
        first = false;
        fprintf(out, TTG_REPORT_DATA_TAG " data-step=\"%zu\" data-title=\"%s\" data-status=\"%s\"", record->step + 1,
                step_title(result, record->step), gravest_level(result, record->step));
        fwrite(tag + tag_length, 1, page.len - viewer_length - tag_length, out);
    }
}

void ttg_write_timing(FILE *out, const struct ttgrid_result *result)
{
    for (const struct ttg_program_record *record = result->programs; record; record = record->next) {
        if (record->message->timing_text[0] && result->programs->next)
            fprintf(out, "step %zu, %s:\n", record->step + 1, step_title(result, record->step));
        fputs(record->message->timing_text, out);
    }
}
