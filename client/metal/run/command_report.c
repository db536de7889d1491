#include "client/metal/run/command_report.h"

#include <stdlib.h>
#include <string.h>

#include "chip/timing.h"
#include "client/metal/run/course.h"
#include "client/metal/run/views.h"
#include "plan/file.h"
#include "plan/json_text.h"
#include "proto/wire/report_page.h"

enum {
    PAGE_BYTES = 19000000,
    MOST_OPERATIONS = 8192, /* after which new shapes of an operation on a line count as one */
    MOST_FINDINGS = 100,    /* that raised, and as many that did not */
    FINDING_BYTES = 8000,
    SOURCE_FILE_BYTES = 16 << 20,
    SOURCE_LINE_BYTES = 160,
};

struct ttg_command_report {
    char *const *command;
    const struct ttg_arch *arch;
    json_t *files;      /* from a path to its "index" and its "lines", a map from their numbers to their text */
    json_t *operations; /* by name, place and tensors */
    json_t *findings;
    size_t finding_counts[2];
    uint64_t l1_capacity, dram_capacity;
    struct ttg_views views;
    struct ttg_course course;
};

struct ttg_command_report *ttg_command_report_new(char *const *command, const struct ttg_arch *arch)
{
    struct ttg_command_report *report = calloc(1, sizeof *report);
    if (!report)
        return NULL;
    report->command = command;
    report->arch = arch;
    if ((report->files = json_object()) && (report->operations = json_object()) && (report->findings = json_array()))
        return report;
    ttg_command_report_free(report);
    return NULL;
}

void ttg_command_report_free(struct ttg_command_report *report)
{
    if (!report)
        return;
    json_decref(report->files);
    json_decref(report->operations);
    json_decref(report->findings);
    ttg_views_free(&report->views);
    free(report);
}

/* Returns the file's index, or -1. */
static json_int_t note_line(struct ttg_command_report *report, const struct ttg_launch_record *launch)
{
    if (launch->file[0] && !json_object_get(report->files, launch->file))
        json_object_set_new(report->files, launch->file,
                            json_pack("{sI s{}}", "index", (json_int_t)json_object_size(report->files), "lines"));
    json_t *file = json_object_get(report->files, launch->file);
    char number[16];
    snprintf(number, sizeof number, "%d", launch->line);
    json_object_set_new(json_object_get(file, "lines"), number, json_null());
    return file ? ttg_number_at(file, "index") : -1;
}

static json_t *operation_of(struct ttg_command_report *report, const struct ttg_launch_record *launch, bool by_tensors)
{
    const json_int_t file = note_line(report, launch), index = (json_int_t)json_object_size(report->operations);
    const char *inputs = by_tensors ? launch->inputs : "other shapes", *outputs = by_tensors ? launch->outputs : "";
    json_t *key =
        json_sprintf("%s\n%" JSON_INTEGER_FORMAT ":%d\n%s\n%s", launch->operation, file, launch->line, inputs, outputs);
    if (!json_object_get(report->operations, json_string_value(key)) && (index < MOST_OPERATIONS || !by_tensors))
        json_object_set_new(report->operations, json_string_value(key),
                            json_pack("{sI ss sI si ss ss si si si si}", "index", index, "name", launch->operation,
                                      "file", file, "line", launch->line, "inputs", inputs, "outputs", outputs,
                                      "launches", 0, "cycles", 0, "longest", 0, "cores", 0));
    json_t *operation = json_object_get(report->operations, json_string_value(key));
    json_decref(key);
    return operation;
}

static void add_time(struct ttg_command_report *report, const struct ttg_launch_record *launch, json_t *operation)
{
    const json_int_t cycles = (json_int_t)launch->run->device_cycles;
    ttg_add_at(operation, "launches", 1);
    ttg_add_at(operation, "cycles", cycles);
    if (cycles >= ttg_number_at(operation, "longest")) {
        json_integer_set(json_object_get(operation, "longest"), cycles);
        json_integer_set(json_object_get(operation, "cores"), launch->run->cores);
    }
    report->l1_capacity = launch->run->memory->l1_capacity;
    report->dram_capacity = launch->run->memory->dram_capacity;
    ttg_course_add(&report->course, launch, ttg_number_at(operation, "index"));
}

static json_t *shortened(const char *text, size_t length, size_t limit)
{
    size_t kept = length < limit ? length : limit;
    while (kept < length && kept > 0 && (text[kept] & 0xC0) == 0x80)
        kept--;
    char *copy;
    if (asprintf(&copy, "%.*s%s", (int)kept, text, kept < length ? " ..." : "") < 0)
        return NULL;
    json_t *string = ttg_json_text(copy);
    free(copy);
    return string;
}

bool ttg_command_report_add(struct ttg_command_report *report, const struct ttg_launch_record *launch,
                            const json_t *new_findings)
{
    json_t *operation = operation_of(report, launch, true);
    if (!operation && !(operation = operation_of(report, launch, false)))
        return false;
    if (launch->run->memory)
        add_time(report, launch, operation);
    const json_int_t index = ttg_number_at(operation, "index");
    const json_int_t view = ttg_views_offer(&report->views, launch->run, index, json_array_size(new_findings) > 0);
    bool whole = true;
    for (size_t i = 0; i < json_array_size(new_findings); i++)
        if (report->finding_counts[launch->raised != 0]++ < MOST_FINDINGS)
            whole &= json_array_append_new(report->findings,
                                           json_pack("[OII]", json_array_get(new_findings, i), index, view)) == 0;
    return whole;
}

bool ttg_command_report_is_empty(const struct ttg_command_report *report) { return !report->views.viewer; }

static void read_lines(const char *path, json_t *lines)
{
    char *text;
    size_t size;
    if (ttg_file_read_regular(path, SOURCE_FILE_BYTES, &text, &size) < 0)
        return;
    unsigned number = 1;
    for (const char *line = text; *line; line += *line == '\n', number++) {
        char key[16];
        snprintf(key, sizeof key, "%u", number);
        line += strspn(line, " \t");
        if (json_object_get(lines, key))
            json_object_set_new(lines, key, shortened(line, strcspn(line, "\r\n"), SOURCE_LINE_BYTES));
        line = strchrnul(line, '\n');
    }
    free(text);
}

static json_t *files_json(const struct ttg_command_report *report)
{
    json_t *files = json_array(), *file;
    const char *path;
    json_object_foreach(report->files, path, file)
    {
        read_lines(path, json_object_get(file, "lines"));
        json_array_append_new(files, json_pack("{ss sO}", "path", path, "lines", json_object_get(file, "lines")));
    }
    return files;
}

static json_t *findings_json(const struct ttg_command_report *report)
{
    json_t *findings = json_array();
    for (size_t i = 0; i < json_array_size(report->findings); i++) {
        const json_t *row = json_array_get(report->findings, i);
        json_t *finding = json_copy(json_array_get(row, 0));
        const char *text = ttg_text_at(finding, "text");
        json_object_set_new(finding, "text", shortened(text, strlen(text), FINDING_BYTES));
        json_object_set(finding, "operation", json_array_get(row, 1));
        json_object_set(finding, "view", json_array_get(row, 2));
        json_array_append_new(findings, finding);
    }
    return findings;
}

static json_t *command_json(struct ttg_command_report *report)
{
    json_t *words = json_array(), *operations = json_array(), *operation;
    for (char *const *word = report->command; *word; word++)
        json_array_append_new(words, shortened(*word, strlen(*word), SOURCE_LINE_BYTES));
    const char *key;
    json_object_foreach(report->operations, key, operation) json_array_append(operations, operation);
    return json_pack("{ss so ss sf sI sI so so so sI so}", "version", TTG_VERSION, "words", words, "chip",
                     report->arch->title, "ghz", report->arch->timing->clock_ghz, "l1Capacity",
                     (json_int_t)report->l1_capacity, "dramCapacity", (json_int_t)report->dram_capacity, "files",
                     files_json(report), "operations", operations, "findings", findings_json(report), "findingCount",
                     (json_int_t)report->finding_counts[0] + (json_int_t)report->finding_counts[1], "points",
                     ttg_course_json(&report->course));
}

bool ttg_write_command_report(FILE *out, const void *context)
{
    struct ttg_command_report *report = *(struct ttg_command_report *const *)context;
    json_t *command = command_json(report);
    char *data = json_dumps(command, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(command);
    if (!data)
        return false;
    fputs(report->views.viewer, out);
    fputs(TTG_REPORT_DATA_TAG " id=\"command\">", out);
    const size_t used = strlen(report->views.viewer) + ttg_write_report_data(out, data);
    free(data);
    ttg_views_write(out, &report->views, used < PAGE_BYTES ? PAGE_BYTES - used : 0);
    return true;
}
