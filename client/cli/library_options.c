#include "client/cli/library_options.h"

#include "client/lib/render.h"

#include <errno.h>
#include <string.h>

/* The library's options that say whether to make a text. On the command line they name its file. */
static const struct {
    const char *name, *value, *help;
    enum ttgrid_rendering rendering;
} recordings[] = {
    {"trace", "FILE.json", "write a timeline for Perfetto; implies --time", TTGRID_AS_TRACE},
    {"noc_trace", "FILE.json", "write the transfers in tt-metal's NoC trace format; implies --time",
     TTGRID_AS_NOC_TRACE},
    {"report", "FILE.html", "write a report as one web page; implies --time", TTGRID_AS_REPORT},
};
enum { RECORDINGS = sizeof recordings / sizeof recordings[0] };

void ttg_add_library_option(struct ttg_command_line *line, const struct ttgrid_field *field)
{
    static const char *const values[][2] = {
        {"socket", "PATH"},    {"shuffle", "SEED"},    {"timeout", "SECONDS"},   {"suppress", "CODE[:FILE]"},
        {"debug_core", "X,Y"}, {"release", "VERSION"}, {"tt_metal_home", "DIR"},
    };
    const char *name = ttgrid_field_name(field);
    struct ttg_option *option = ttg_add_field(line, field);
    option->repeats |= strcmp(name, "suppress") == 0;
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++)
        if (strcmp(name, values[i][0]) == 0)
            option->value = values[i][1];
    for (size_t i = 0; i < RECORDINGS; i++) {
        if (strcmp(name, recordings[i].name) == 0) {
            option->value = recordings[i].value;
            option->help = recordings[i].help;
        }
    }
}

static enum ttgrid_status set_option(const struct ttg_option *option, struct ttgrid_settings *options,
                                     struct ttg_claims *claims)
{
    json_t *value = ttg_option_json(option);
    const char *text = json_string_value(value);
    enum ttgrid_status status = text ? TTGRID_OK : ttg_no_memory();
    if (text && option->value && ttgrid_field_type(option->field) == TTGRID_BOOL) { /* a recording, and its file */
        char use[sizeof option->name + 32];
        snprintf(use, sizeof use, "where --%s is written", option->name);
        status = ttg_claim_output(claims, text, use);
        text = "true";
    }
    if (status == TTGRID_OK)
        status = ttgrid_set(options, ttgrid_field_name(option->field), text);
    json_decref(value);
    return status == TTGRID_OK ? status : ttg_fail(status, "--%s: %s", option->name, ttgrid_error());
}

enum ttgrid_status ttg_set_library_options(struct ttg_command_line *line, struct ttgrid_settings *options,
                                           struct ttg_claims *claims)
{
    enum ttgrid_status status = TTGRID_OK;
    const struct ttgrid_field *field;
    for (size_t i = 0; status == TTGRID_OK && (field = ttgrid_settings_field_at(options, i)); i++) {
        const struct ttg_option *option = ttg_find_option(line, ttgrid_field_name(field));
        if (option && option->given)
            status = set_option(option, options, claims);
    }
    return status;
}

struct recording {
    const struct ttgrid_result *result;
    enum ttgrid_rendering rendering;
};

static bool write_recording(FILE *out, const void *context)
{
    const struct recording *recording = context;
    return ttg_write_rendering(out, recording->result, recording->rendering);
}

enum ttgrid_status ttg_stage_recordings(struct ttg_command_line *line, const struct ttgrid_result *result,
                                        struct ttg_outputs *outputs, const char *why_missing)
{
    enum ttgrid_status status = TTGRID_OK;
    for (size_t i = 0; i < RECORDINGS && status == TTGRID_OK; i++) {
        const char *path = ttg_option_text(line, recordings[i].name);
        const struct recording recording = {result, recordings[i].rendering};
        if (path && ttg_has_recording(result, recording.rendering))
            status = ttg_outputs_add(outputs, path, write_recording, &recording);
        else if (path && why_missing)
            fprintf(stderr, "%s: %s is not written, since %s\n", program_invocation_short_name, path, why_missing);
    }
    return status;
}
