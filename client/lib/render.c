#include "client/lib/render.h"

#include <stdlib.h>
#include <string.h>

#include "client/lib/traces.h"
#include "plan/codes.h"

enum { CORES_LISTED = 6 };

static json_t *finding_json(const struct ttgrid_finding *finding)
{
    const Ttg__Finding *f = finding->message;
    json_t *cores = json_array(), *sites = json_array();
    for (size_t i = 0; i < f->n_cores; i++)
        json_array_append_new(cores, json_pack("[ii]", f->cores[i]->x, f->cores[i]->y));
    for (size_t i = 0; i < f->n_sites; i++) {
        const Ttg__Finding__Site *site = f->sites[i];
        json_array_append_new(sites, json_pack("{so si so so*}", "file", ttg_json_text(site->file), "line", site->line,
                                               "thread", ttg_json_text(site->thread), "text",
                                               site->text[0] ? ttg_json_text(site->text) : NULL));
    }
    return json_pack("{so so so so so sI so*}", "code", ttg_json_text(f->code), "level", ttg_json_text(f->level),
                     "message", ttg_json_text(f->message), "cores", cores, "sites", sites, "step",
                     (json_int_t)finding->step, "details", f->details[0] ? ttg_json_text(f->details) : NULL);
}

/* Writes every line of text after a prefix, and ends the last one. */
static void write_lines(FILE *out, const char *prefix, const char *text)
{
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        fprintf(out, "%s%.*s\n", prefix, (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static void write_place(FILE *out, const Ttg__Finding__Site *site)
{
    fputs(site && site->file[0] ? site->file : "ttgrid", out);
    if (site && site->line > 0)
        fprintf(out, ":%u", site->line);
}

static void write_source(FILE *out, const Ttg__Finding__Site *site)
{
    if (site && site->text[0])
        fprintf(out, "%5u | %.*s\n", site->line, (int)strcspn(site->text, "\r\n"), site->text);
}

static void write_cores(FILE *out, const Ttg__Finding *f)
{
    if (f->n_cores == 0)
        return;
    const char *thread = f->n_sites > 0 ? f->sites[0]->thread : "";
    fprintf(out, "  on %s%score%s", thread, thread[0] ? " of " : "", f->n_cores > 1 ? "s" : "");
    for (size_t i = 0; i < f->n_cores && i < CORES_LISTED; i++)
        fprintf(out, " (%u,%u)", f->cores[i]->x, f->cores[i]->y);
    if (f->n_cores > CORES_LISTED)
        fprintf(out, " and %zu more", f->n_cores - CORES_LISTED);
    fputc('\n', out);
}

static void write_finding(FILE *out, const Ttg__Finding *f)
{
    const Ttg__Finding__Site *first = f->n_sites > 0 ? f->sites[0] : NULL;
    write_place(out, first);
    fprintf(out, ": %s: %s [%s]\n", f->level, f->message, f->code);
    write_source(out, first);
    write_cores(out, f);
    for (size_t i = 1; i < f->n_sites; i++) {
        write_place(out, f->sites[i]);
        fprintf(out, ": note: %s is involved here\n", f->sites[i]->thread[0] ? f->sites[i]->thread : "this kernel");
        write_source(out, f->sites[i]);
    }
    write_lines(out, "  ", f->details);
    enum ttg_code code = ttg_code_find(f->code);
    if (code < TTG_CODES)
        write_lines(out, "  usual fix: ", ttg_usual_fix(code, f->message));
}

static void write_left_out(FILE *out, const struct ttgrid_result *result, enum ttgrid_level lowest)
{
    for (size_t step = 0; step < json_array_size(result->steps); step++) {
        const json_t *counts = json_object_get(json_array_get(result->steps, step), "findings_left_out");
        for (enum ttg_level level = TTG_ERROR; level <= (lowest == TTGRID_NOTE ? TTG_NOTE : TTG_WARNING); level++) {
            json_int_t count = json_integer_value(json_object_get(counts, ttg_level_names[level]));
            if (count > 0)
                fprintf(out, "ttgrid: the list is cut: %" JSON_INTEGER_FORMAT " more %s%s of step %zu %s not shown\n",
                        count, ttg_level_names[level], count > 1 ? "s" : "", step + 1, count > 1 ? "are" : "is");
        }
    }
}

static void write_text(FILE *out, const struct ttgrid_result *result, enum ttgrid_level lowest)
{
    for (const struct ttgrid_finding *finding = result->findings; finding; finding = finding->next)
        if (ttgrid_finding_level(finding) >= lowest)
            write_finding(out, finding->message);
    write_left_out(out, result, lowest);
    write_lines(out, "", result->details);
}

/* The errors and warnings as a person reads them, or NULL if there are none. */
static json_t *text_json(const struct ttgrid_result *result)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    write_text(out, result, TTGRID_WARNING);
    json_t *string = fclose(out) == 0 && size > 0 ? ttg_json_text(text) : NULL;
    free(text);
    return string;
}

json_t *ttg_result_json(const struct ttgrid_result *result)
{
    json_t *findings = json_array();
    for (const struct ttgrid_finding *finding = result->findings; finding; finding = finding->next)
        json_array_append_new(findings, finding_json(finding));
    bool ok = result->failure.status == TTGRID_OK;
    return json_pack("{sb sO so sO* so* so* so*}", "ok", ok, "steps", result->steps, "findings", findings, "prints",
                     json_array_size(result->prints) > 0 ? result->prints : NULL, "error",
                     ok ? NULL : ttg_json_text(result->failure.message), "details",
                     result->details ? ttg_json_text(result->details) : NULL, "text", text_json(result));
}

static bool write_json(FILE *out, const struct ttgrid_result *result)
{
    json_t *whole = ttg_result_json(result);
    bool written = json_dumpf(whole, out, JSON_REAL_PRECISION(9)) == 0;
    json_decref(whole);
    fputc('\n', out);
    return written;
}

void ttg_write_print(FILE *out, const json_t *print)
{
    char label[64] = "";
    int x, y;
    const char *thread;
    if (json_unpack((json_t *)print, "{s[ii] ss}", "core", &x, &y, "thread", &thread) == 0)
        snprintf(label, sizeof label, "(%d,%d) %s: ", x, y, thread);
    write_lines(out, label, json_string_value(json_object_get(print, "text")));
}

bool ttg_has_recording(const struct ttgrid_result *result, enum ttgrid_rendering rendering)
{
    for (const struct ttg_program_record *record = result->programs; record; record = record->next) {
        const Ttg__Result *run = record->message;
        if ((rendering == TTGRID_AS_TRACE       ? run->trace
             : rendering == TTGRID_AS_NOC_TRACE ? run->noc_trace
                                                : run->report)
                .len > 0)
            return true;
    }
    return false;
}

bool ttg_write_rendering(FILE *out, const struct ttgrid_result *result, enum ttgrid_rendering rendering)
{
    switch (rendering) {
    case TTGRID_AS_JSON:
        return write_json(out, result);
    case TTGRID_AS_TEXT:
    case TTGRID_AS_TEXT_WITH_NOTES:
        write_text(out, result, rendering == TTGRID_AS_TEXT ? TTGRID_WARNING : TTGRID_NOTE);
        break;
    case TTGRID_AS_PRINTS:
        for (size_t i = 0; i < json_array_size(result->prints); i++)
            ttg_write_print(out, json_array_get(result->prints, i));
        break;
    case TTGRID_AS_TRACE:
    case TTGRID_AS_NOC_TRACE:
        return ttg_write_joined_trace(out, result, rendering);
    case TTGRID_AS_REPORT:
        ttg_write_report(out, result);
        break;
    case TTGRID_AS_TIMING:
        ttg_write_timing(out, result);
        break;
    }
    return true;
}

const char *ttgrid_result_render(struct ttgrid_result *result, enum ttgrid_rendering rendering)
{
    char *text = NULL;
    size_t size;
    FILE *out = result ? open_memstream(&text, &size) : NULL;
    if (!out)
        return NULL;
    bool whole = ttg_write_rendering(out, result, rendering) && !ferror(out);
    if (fclose(out) != 0 || !whole) {
        free(text);
        return NULL;
    }
    free(result->rendered);
    return result->rendered = text;
}
