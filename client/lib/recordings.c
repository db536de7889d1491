/* The daemon traces and reports one program at a time. These join the programs of a result, in the order that they ran.
 */
#include <math.h>
#include <string.h>

#include "client/lib/result.h"
#include "proto/wire/report_page.h"

typedef ProtobufCBinaryData part_of(const Ttg__Result *run);

static ProtobufCBinaryData trace_of(const Ttg__Result *run) { return run->trace; }
static ProtobufCBinaryData noc_trace_of(const Ttg__Result *run) { return run->noc_trace; }
static ProtobufCBinaryData report_of(const Ttg__Result *run) { return run->report; }

/* With at most one part there is nothing to join: writes it as it is and returns true. */
static bool write_if_alone(FILE *out, const struct ttgrid_result *result, part_of *part)
{
    ProtobufCBinaryData only = {0};
    for (const struct ttg_program_record *record = result->programs; record; record = record->next) {
        if (part(record->message).len > 0 && only.len > 0)
            return false;
        if (part(record->message).len > 0)
            only = part(record->message);
    }
    if (only.len > 0)
        fwrite(only.data, 1, only.len, out);
    return true;
}

/* Moves events later by offset, and returns when the last one ends. */
static double delay_events(json_t *events, const char *time_key, double offset)
{
    double end = offset;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i), *time = json_object_get(event, time_key);
        double start = json_number_value(time) + offset;
        end = fmax(end, start + json_number_value(json_object_get(event, "dur")));
        if (json_is_integer(time))
            json_integer_set(time, (json_int_t)start);
        else
            json_real_set(time, start);
    }
    return end;
}

/* Flow events pair up by id, which each program counts from its own start. */
static void separate_flows(json_t *events, size_t program)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *id = json_object_get(json_array_get(events, i), "id");
        if (json_is_integer(id))
            json_integer_set(id, json_integer_value(id) + ((json_int_t)program << 32));
    }
}

static json_t *events_of(json_t *trace) { return json_is_array(trace) ? trace : json_object_get(trace, "traceEvents"); }

static void write_events(FILE *out, const struct ttgrid_result *result, part_of *part, const char *time_key)
{
    if (write_if_alone(out, result, part))
        return;
    json_t *joined = NULL;
    double offset = 0;
    size_t program = 0;
    for (const struct ttg_program_record *record = result->programs; record; record = record->next) {
        ProtobufCBinaryData bytes = part(record->message);
        json_t *trace = bytes.len > 0 ? json_loadb((const char *)bytes.data, bytes.len, 0, NULL) : NULL;
        offset = delay_events(events_of(trace), time_key, offset);
        separate_flows(events_of(trace), program++);
        if (joined)
            json_array_extend(events_of(joined), events_of(trace));
        else
            joined = json_incref(trace);
        json_decref(trace);
    }
    json_dumpf(joined, out, JSON_COMPACT | JSON_REAL_PRECISION(13));
    json_decref(joined);
}

void ttg_write_trace(FILE *out, const struct ttgrid_result *result) { write_events(out, result, trace_of, "ts"); }

void ttg_write_noc_trace(FILE *out, const struct ttgrid_result *result)
{
    write_events(out, result, noc_trace_of, "timestamp");
}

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
    if (write_if_alone(out, result, report_of))
        return;
    bool first = true;
    for (const struct ttg_program_record *record = result->programs; record; record = record->next) {
        ProtobufCBinaryData page = record->message->report;
        size_t tag_length = strlen(TTG_REPORT_DATA_TAG);
        const uint8_t *tag = page.len > 0 ? memmem(page.data, page.len, TTG_REPORT_DATA_TAG, tag_length) : NULL;
        if (!tag)
            continue;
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
