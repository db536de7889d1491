#include "client/cli/session.h"

#include "client/cli/terminal.h"
#include "client/job/steps.h"

#include <errno.h>
#include <stdio.h>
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

bool ttg_session_start(struct ttg_session *session)
{
    session->run =
        (struct ttg_run){.options = ttgrid_options_new(), .result = ttgrid_result_new(), .outputs = &session->outputs};
    session->extras = json_object();
    return session->run.options && session->run.result && session->extras;
}

void ttg_add_common_options(struct ttg_command_line *line, const struct ttgrid_settings *options)
{
    static const char *const values[][2] = {
        {"socket", "PATH"},          {"shuffle", "SEED"},   {"timeout", "SECONDS"},
        {"suppress", "CODE[:FILE]"}, {"debug_core", "X,Y"},
    };
    line->heading = "Options of every command";
    ttg_add_option(line, "json", NULL, "print the result as JSON, and nothing else on standard output");
    ttg_add_option(line, "notes", NULL, "print findings of the level \"note\" too");
    ttg_add_option(line, "quiet", NULL, "print no summary and no progress")->letter = 'q';
    const struct ttgrid_field *field;
    for (size_t i = 0; (field = ttgrid_settings_field_at(options, i)); i++)
        ttg_add_field(line, field);
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++)
        ttg_find_option(line, values[i][0])->value = values[i][1];
    ttg_find_option(line, "suppress")->repeats = true;
    for (size_t i = 0; i < RECORDINGS; i++) {
        struct ttg_option *option = ttg_find_option(line, recordings[i].name);
        option->value = recordings[i].value;
        option->help = recordings[i].help;
    }
    ttg_add_option(line, "help", NULL, "print this help")->letter = 'h';
    ttg_add_option(line, "version", NULL, "print the version");
}

static bool set_option(struct ttg_session *session, const struct ttgrid_field *field)
{
    const struct ttg_option *option = ttg_find_option(&session->line, ttgrid_field_name(field));
    if (!option->given)
        return true;
    json_t *value = ttg_option_json(option);
    bool names_file = option->value && ttgrid_field_type(field) == TTGRID_BOOL;
    bool ok = (!names_file || ttg_check_writable(json_string_value(value), &session->problem)) &&
              ttg_succeeds(&session->problem, ttgrid_set(session->run.options, ttgrid_field_name(field),
                                                         names_file ? "true" : json_string_value(value)));
    json_decref(value);
    return ok ||
           ttg_fail_with(&session->problem, session->problem.status, "--%s: %s", option->name, session->problem.text);
}

bool ttg_session_configure(struct ttg_session *session)
{
    const struct ttgrid_field *field;
    for (size_t i = 0; (field = ttgrid_settings_field_at(session->run.options, i)); i++)
        if (!set_option(session, field))
            return false;
    session->run.dry = ttg_option_is_on(&session->line, "dry_run");
    session->run.once = ttg_option_is_on(&session->line, "skip_math") ||
                        ttg_option_text(&session->line, "debug_core") || ttg_option_text(&session->line, "unrounded");
    return true;
}

bool ttg_session_open_device(struct ttg_session *session)
{
    if (!ttg_succeeds(&session->problem, ttgrid_device_open(session->run.options, &session->run.device)))
        return false;
    ttg_terminal_attach(session);
    return true;
}

static bool check_recordings(struct ttg_session *session)
{
    for (size_t i = 0; i < RECORDINGS; i++) {
        const char *path = ttg_option_text(&session->line, recordings[i].name);
        if (!path)
            continue;
        if (!ttg_job_check_unsaved(&session->job, path))
            return false;
        if (session->document.path && ttg_same_output(path, session->document.path))
            return ttg_refuse(&session->problem, "--%s: %s is the job file", recordings[i].name, path);
        for (size_t j = 0; j < i; j++) {
            const char *other = ttg_option_text(&session->line, recordings[j].name);
            if (other && ttg_same_output(path, other))
                return ttg_refuse(&session->problem, "--%s and --%s name the same file", recordings[j].name,
                                  recordings[i].name);
        }
    }
    return true;
}

/* --arch goes before the job file's. */
static bool read_arch(struct ttg_session *session)
{
    struct ttg_node arch = ttg_member(&session->job.root, "arch");
    const char *typed = ttg_option_text(&session->line, "arch");
    return ttg_read_setting(&arch, "arch", session->run.options) &&
           (!typed || ttg_succeeds(&session->problem, ttgrid_set(session->run.options, "arch", typed)));
}

bool ttg_session_run_job(struct ttg_session *session)
{
    session->ran_job = true;
    return ttg_job_read(&session->document, &session->job) && read_arch(session) && check_recordings(session) &&
           ttg_session_open_device(session) && ttg_job_run(&session->job, &session->run);
}

/* A report is wanted most when the program is at fault, so it is written then too, if the run got as far. */
static bool stage_recordings(struct ttg_session *session, bool ok, struct ttg_problem *problem)
{
    for (size_t i = 0; i < RECORDINGS && session->ran_job && !session->run.dry; i++) {
        const char *path = ttg_option_text(&session->line, recordings[i].name);
        const char *text = path ? ttgrid_result_render(session->run.result, recordings[i].rendering) : "";
        if (!text)
            return ttg_fail_memory(problem);
        struct iovec whole = {(void *)text, strlen(text)};
        if (text[0] && !ttg_outputs_add(&session->outputs, path, &whole, 1, problem))
            return false;
        if (!text[0] && path && ok)
            fprintf(stderr, "ttgrid-submit: %s is not written, since the job recorded nothing\n", path);
    }
    return true;
}

static bool write_outputs(struct ttg_session *session, bool ok)
{
    if (ok)
        return stage_recordings(session, ok, &session->problem) && !ttg_terminal_interrupted() &&
               ttg_outputs_commit(&session->outputs, &session->problem);
    ttg_outputs_free(&session->outputs);
    struct ttg_problem second;
    if (session->problem.status == TTGRID_FAULT &&
        !(stage_recordings(session, ok, &second) && ttg_outputs_commit(&session->outputs, &second)))
        fprintf(stderr, "ttgrid-submit: %s\n", second.text);
    return false;
}

static json_t *expectations_json(const struct ttg_job *job)
{
    json_t *all = json_object();
    for (const struct ttg_job_tensor *tensor = job->tensors; tensor < job->tensors + job->tensor_count; tensor++) {
        const struct ttg_comparison *found = &tensor->expect.comparison;
        if (tensor->expect.judged) /* json_real() has no NaN, so a figure that is not defined is left out */
            json_object_set_new(all, tensor->node.key,
                                json_pack("{sbso*so*so*}", "ok", !found->miss[0], "pcc", json_real(found->pcc),
                                          "relative_error", json_real(found->relative_error), "max_error",
                                          json_real(found->max_error)));
    }
    return all;
}

/* JSON must be UTF-8, which a file's name need not be. */
static json_t *message_json(const char *text)
{
    json_t *json = json_string(text);
    char plain[sizeof(struct ttg_problem)] = "";
    for (size_t i = 0; !json && text[i]; i++)
        plain[i] = (char)((text[i] & 0x80) ? '?' : text[i]);
    return json ? json : json_string(plain);
}

static json_t *saved_json(const struct ttg_job *job)
{
    json_t *all = json_object();
    for (const struct ttg_job_tensor *tensor = job->tensors; tensor < job->tensors + job->tensor_count; tensor++)
        if (tensor->save)
            json_object_set_new(all, tensor->node.key,
                                message_json(json_string_value(ttg_member(&tensor->node, "save").json)));
    return all;
}

static json_t *result_json(struct ttg_session *session, bool ok)
{
    const char *text = ttgrid_result_render(session->run.result, TTGRID_AS_JSON);
    json_t *result = text ? json_loads(text, JSON_ALLOW_NUL, NULL) : NULL,
           *expectations = expectations_json(&session->job);
    if (!ok) /* the library's message, with its place in the job */
        json_object_set_new(result, "error", message_json(session->problem.text));
    if (json_object_size(expectations) > 0)
        json_object_set(result, "expectations", expectations);
    json_decref(expectations);
    if (session->ran_job)
        json_object_set_new(result, "saved", ok && !session->run.dry ? saved_json(&session->job) : json_object());
    json_object_update(result, session->extras);
    return result;
}

static void print_result(struct ttg_session *session, bool ok)
{
    bool notes = ttg_option_is_on(&session->line, "notes");
    const char *findings =
        ttgrid_result_render(session->run.result, notes ? TTGRID_AS_TEXT_WITH_NOTES : TTGRID_AS_TEXT);
    fflush(stdout);
    fputs(findings ? findings : "", stderr);
    if (!ok)
        fprintf(stderr, "ttgrid-submit: %s\n", session->problem.text);

    json_t *result = result_json(session, ok);
    if (session->json && result) {
        json_dumpf(result, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else if (session->json) {
        puts(TTG_OUT_OF_MEMORY_JSON);
    } else if (ok && session->ran_job && !ttg_option_is_on(&session->line, "quiet")) {
        ttg_print_summary(session, result);
    }
    json_decref(result);
}

int ttg_session_end(struct ttg_session *session, bool ok)
{
    ttg_terminal_detach();
    ok = write_outputs(session, ok);
    ttg_outputs_free(&session->outputs);
    if (!ok && ttg_terminal_interrupted())
        ttg_problem_set(&session->problem, TTGRID_CANCELLED, "the job was cancelled");
    enum ttgrid_status status = ok ? TTGRID_OK : session->problem.status;
    if (!ok)
        ttgrid_result_fail(session->run.result, status, session->problem.text);
    print_result(session, ok);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE && ok) {
        fprintf(stderr, "ttgrid-submit: cannot write to standard output: %s\n", strerror(errno));
        status = TTGRID_UNAVAILABLE;
    }

    ttg_job_free(&session->job);
    ttg_document_free(&session->document);
    ttgrid_device_close(session->run.device);
    ttgrid_result_free(session->run.result);
    ttgrid_options_free(session->run.options);
    json_decref(session->extras);
    ttg_free_options(&session->line);
    return (int)status;
}

json_t *ttg_session_new_document(struct ttg_session *session)
{
    session->document =
        (struct ttg_document){.root = json_object(), .labels = json_array(), .problem = &session->problem};
    return session->document.root;
}

void ttg_session_put(struct ttg_session *session, json_t *object, const char *key, json_t *value, const char *label)
{
    if (value && label) {
        json_array_append(session->document.labels, value);
        json_array_append_new(session->document.labels, json_string_nocheck(label));
    }
    if (value)
        json_object_set_new_nocheck(object, key, value);
}

void ttg_session_put_option(struct ttg_session *session, json_t *object, const char *key,
                            const struct ttg_option *option)
{
    char label[sizeof option->name + 2];
    snprintf(label, sizeof label, "--%s", option->name);
    ttg_session_put(session, object, key, ttg_option_json(option), label);
}

json_t *ttg_child_object(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}
