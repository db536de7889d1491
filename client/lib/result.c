#include "client/lib/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plan/codes.h"
#include "proto/wire/builtin.h"

struct ttgrid_result *ttgrid_result_new(void)
{
    struct ttgrid_result *result = calloc(1, sizeof *result);
    if (result &&
        (!(result->steps = json_array()) || !(result->prints = json_array()) || !(result->sources = json_array()))) {
        ttgrid_result_free(result);
        return NULL;
    }
    return result;
}

void ttgrid_result_free(struct ttgrid_result *result)
{
    if (!result)
        return;
    for (struct ttgrid_finding *finding; (finding = result->findings) != NULL; free(finding)) {
        result->findings = finding->next;
        ttg__finding__free_unpacked(finding->message, NULL);
    }
    for (struct ttg_program_record *record; (record = result->programs) != NULL; free(record)) {
        result->programs = record->next;
        ttg__result__free_unpacked(record->message, NULL);
    }
    json_decref(result->steps);
    json_decref(result->prints);
    json_decref(result->sources);
    free(result->details);
    free(result->rendered);
    free(result);
}

void ttgrid_result_fail(struct ttgrid_result *result, enum ttgrid_status status, const char *message)
{
    if (!result || result->failure.status != TTGRID_OK)
        return;
    result->failure.status = status;
    snprintf(result->failure.message, sizeof result->failure.message, "%s", message ? message : "");
}

enum ttgrid_status ttgrid_result_status(const struct ttgrid_result *result)
{
    return result ? ttg_sticky_check(&result->failure) : ttg_no_memory();
}

/* ---- Steps ---- */

void ttg_result_begin_step(struct ttgrid_result *result, const char *name)
{
    result->open_step = NULL;
    result->step_name = name;
    result->longest_cycles = 0;
}

static void add_count(json_t *object, const char *name, uint64_t count)
{
    json_object_set_new(object, name,
                        json_integer(json_integer_value(json_object_get(object, name)) + (json_int_t)count));
}

static void add_ms(json_t *object, const char *name, double ms)
{
    double sum = json_number_value(json_object_get(object, name)) + ms;
    json_object_set_new(object, name, json_real(round(sum * 1000) / 1000));
}

/* Every counter of the message, so that a new one needs no change here. */
static void add_counters(json_t *object, const Ttg__NocCounters *counters)
{
    const ProtobufCMessageDescriptor *type = &ttg__noc_counters__descriptor;
    for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields; field++) {
        uint64_t count = 0;
        if (counters && field->type == PROTOBUF_C_TYPE_UINT64)
            memcpy(&count, (const char *)counters + field->offset, sizeof count);
        add_count(object, field->name, count);
    }
}

json_t *ttg_result_step(struct ttgrid_result *result)
{
    if (result->open_step)
        return result->open_step;
    json_t *step = json_pack("{ss* si si sf sf s{}}", "op", result->step_name, "programs", 0, "cores", 0, "run_ms", 0.0,
                             "compile_ms", 0.0, "noc");
    add_counters(json_object_get(step, "noc"), NULL);
    if (json_array_append_new(result->steps, step) == 0)
        result->open_step = step;
    return result->open_step;
}

enum ttgrid_status ttg_result_end_step(struct ttgrid_result *result, enum ttgrid_status status)
{
    if (status == TTGRID_OK && !ttg_result_step(result))
        status = ttg_no_memory();
    ttg_result_begin_step(result, NULL);
    return ttg_sticky_note(&result->failure, status);
}

static void add_left_out(json_t *step, const Ttg__Result *run)
{
    for (size_t level = 0; level < run->n_findings_left_out && level < TTG_LEVELS; level++) {
        if (run->findings_left_out[level] == 0)
            continue;
        if (!json_object_get(step, "findings_left_out"))
            json_object_set_new(step, "findings_left_out", json_object());
        add_count(json_object_get(step, "findings_left_out"), ttg_level_names[level], run->findings_left_out[level]);
    }
}

static void add_figures(struct ttgrid_result *result, json_t *step, const Ttg__Result *run)
{
    add_count(step, "programs", 1);
    if (run->cores > json_integer_value(json_object_get(step, "cores")))
        json_object_set_new(step, "cores", json_integer(run->cores));
    add_ms(step, "run_ms", run->run_ms);
    add_left_out(step, run);
    add_counters(json_object_get(step, "noc"), run->noc);
    if (!run->timed)
        return;
    add_count(step, "device_cycles", run->device_cycles);
    add_count(step, "compute_cycles", run->compute_cycles);
    /* A breakdown cannot be summed, so a step has that of its longest program. */
    if (run->timing_json[0] && run->device_cycles >= result->longest_cycles) {
        result->longest_cycles = run->device_cycles;
        json_object_set_new(step, "timing", json_loads(run->timing_json, 0, NULL));
    }
}

static enum ttgrid_status take_findings(struct ttgrid_result *result, Ttg__Result *run, size_t step)
{
    struct ttgrid_finding **end = &result->findings;
    while (*end)
        end = &(*end)->next;
    enum ttgrid_status status = TTGRID_OK;
    for (size_t i = 0; i < run->n_findings; i++) {
        struct ttgrid_finding *finding = *end = malloc(sizeof *finding);
        if (!finding)
            return ttg_no_memory();
        *finding = (struct ttgrid_finding){.message = run->findings[i], .step = step};
        run->findings[i] = NULL;
        end = &finding->next;
        if (status == TTGRID_OK && ttgrid_finding_level(finding) == TTGRID_ERROR)
            status = ttg_fail(TTGRID_FAULT, "%s: %s", finding->message->code, finding->message->message);
    }
    return status;
}

enum ttgrid_status ttg_result_add_run(struct ttgrid_result *result, Ttg__Result *run)
{
    json_t *step = ttg_result_step(result);
    struct ttg_program_record *record = malloc(sizeof *record), **end = &result->programs;
    Ttg__Result *kept = malloc(sizeof *kept);
    if (!step || !record || !kept) {
        free(record);
        free(kept);
        return ttg_no_memory();
    }
    *kept = *run;
    ttg__result__init(run);
    *record = (struct ttg_program_record){.message = kept, .step = json_array_size(result->steps) - 1};
    while (*end)
        end = &(*end)->next;
    *end = record;
    add_figures(result, step, kept);
    return take_findings(result, kept, record->step);
}

/* Returns NULL if memory ran out. */
static json_t *describe_kernel(struct ttgrid_result *result, const char *source, const Ttg__Built__Module *module)
{
    json_t *files = json_array();
    for (size_t i = 0; i < module->n_files; i++) {
        if (json_array_append_new(files, ttg_json_text(module->files[i])) != 0 ||
            json_array_append_new(result->sources, json_string_nocheck(module->files[i])) != 0) {
            json_decref(files);
            return NULL;
        }
    }
    return json_pack("{so so}", "source", ttg_json_text(source), "files", files);
}

enum ttgrid_status ttg_result_add_build(struct ttgrid_result *result, const Ttg__Build *build, const Ttg__Built *built,
                                        double ms)
{
    json_t *step = ttg_result_step(result);
    if (!step)
        return ttg_no_memory();
    if (!ttg_compiles_any(build))
        return TTGRID_OK;
    add_ms(step, "compile_ms", ms);
    json_t *kernels = json_array();
    bool kept = json_object_set_new(step, "kernels", kernels) == 0;
    for (size_t i = 0; kept && i < build->n_sources && i < built->n_modules; i++)
        kept = json_array_append_new(
                   kernels, describe_kernel(result, build->sources[i]->kernel->source, built->modules[i])) == 0;
    return kept ? TTGRID_OK : ttg_no_memory();
}

const char *ttgrid_result_source_at(const struct ttgrid_result *result, size_t index)
{
    return json_string_value(json_array_get(result->sources, index));
}

const char *ttg_result_add_print(struct ttgrid_result *result, const Ttg__Print *print)
{
    json_t *entry = print->thread[0] ? json_pack("{s[ii] so so}", "core", print->x, print->y, "thread",
                                                 ttg_json_text(print->thread), "text", ttg_json_text(print->text))
                                     : json_pack("{so}", "text", ttg_json_text(print->text));
    if (json_array_append_new(result->prints, entry) != 0)
        return NULL;
    free(result->rendered);
    result->rendered = NULL;
    size_t size;
    FILE *out = open_memstream(&result->rendered, &size);
    if (!out)
        return NULL;
    ttg_write_print(out, entry);
    fclose(out);
    return result->rendered;
}

void ttg_result_add_details(struct ttgrid_result *result, const char *details)
{
    if (details[0] && !result->details)
        result->details = strdup(details);
}

size_t ttgrid_result_step_count(const struct ttgrid_result *result) { return json_array_size(result->steps); }

double ttgrid_result_get(const struct ttgrid_result *result, size_t step, const char *name)
{
    const json_t *value = json_array_get(result->steps, step);
    for (size_t length; value && name; name = name[length] ? name + length + 1 : NULL) {
        length = strcspn(name, ".");
        value = json_object_getn(value, name, length);
    }
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* ---- Findings ---- */

const struct ttgrid_finding *ttgrid_result_finding_at(const struct ttgrid_result *result, size_t index)
{
    const struct ttgrid_finding *finding = result->findings;
    for (; finding && index > 0; index--)
        finding = finding->next;
    return finding;
}

enum ttgrid_status ttgrid_result_add_note(struct ttgrid_result *result, const struct ttgrid_finding *like,
                                          const char *message)
{
    if (!result || !like || !message)
        return ttg_invalid("a note needs a result, a finding and a message");
    Ttg__Finding note = *like->message;
    note.level = "note";
    note.message = (char *)message;
    /* Packing and unpacking makes a deep copy. */
    uint8_t *packed = malloc(ttg__finding__get_packed_size(&note));
    struct ttgrid_finding *finding = malloc(sizeof *finding), **end = &result->findings;
    Ttg__Finding *copy =
        packed && finding ? ttg__finding__unpack(NULL, ttg__finding__pack(&note, packed), packed) : NULL;
    free(packed);
    if (!copy) {
        free(finding);
        return ttg_no_memory();
    }
    *finding = (struct ttgrid_finding){.message = copy, .step = like->step};
    while (*end)
        end = &(*end)->next;
    *end = finding;
    return TTGRID_OK;
}

const char *ttgrid_finding_code(const struct ttgrid_finding *finding) { return finding->message->code; }
const char *ttgrid_finding_message(const struct ttgrid_finding *finding) { return finding->message->message; }

enum ttgrid_level ttgrid_finding_level(const struct ttgrid_finding *finding)
{
    const char *level = finding->message->level;
    return strcmp(level, "note") == 0 ? TTGRID_NOTE : strcmp(level, "warning") == 0 ? TTGRID_WARNING : TTGRID_ERROR;
}

bool ttgrid_finding_core_at(const struct ttgrid_finding *finding, size_t index, struct ttgrid_core *core)
{
    if (index >= finding->message->n_cores)
        return false;
    if (core)
        *core = (struct ttgrid_core){finding->message->cores[index]->x, finding->message->cores[index]->y};
    return true;
}

bool ttgrid_finding_site_at(const struct ttgrid_finding *finding, size_t index, const char **file, uint32_t *line,
                            const char **thread)
{
    if (index >= finding->message->n_sites)
        return false;
    const Ttg__Finding__Site *site = finding->message->sites[index];
    if (file)
        *file = site->file;
    if (line)
        *line = site->line;
    if (thread)
        *thread = site->thread;
    return true;
}
