#include "client/cli/session.h"

#include "client/cli/library_options.h"
#include "client/cli/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum ttgrid_status ttg_session_start(struct ttg_session *session)
{
    session->job.options = ttgrid_options_new();
    session->run.result = ttgrid_result_new();
    session->extras = json_object();
    return session->job.options && session->run.result && session->extras ? TTGRID_OK : ttg_no_memory();
}

void ttg_add_common_options(struct ttg_command_line *line, const struct ttgrid_settings *options)
{
    line->heading = "Options of every command";
    ttg_add_option(line, "json", NULL, "print the result as JSON, and nothing else on standard output");
    ttg_add_option(line, "notes", NULL, "print findings of the level \"note\" too");
    ttg_add_option(line, "quiet", NULL, "print no summary and no progress")->letter = 'q';
    const struct ttgrid_field *field;
    for (size_t i = 0; (field = ttgrid_settings_field_at(options, i)); i++)
        ttg_add_library_option(line, field);
    ttg_add_option(line, "help", NULL, "print this help")->letter = 'h';
    ttg_add_option(line, "version", NULL, "print the version");
}

enum ttgrid_status ttg_session_configure(struct ttg_session *session)
{
    return ttg_set_library_options(&session->line, session->job.options, &session->job.claims);
}

enum ttgrid_status ttg_session_open_device(struct ttg_session *session)
{
    enum ttgrid_status status = ttgrid_device_open(session->job.options, &session->run.device);
    if (status == TTGRID_OK)
        ttg_terminal_attach(session);
    return status;
}

enum ttgrid_status ttg_session_run_job(struct ttg_session *session)
{
    session->ran_job = true;
    enum ttgrid_status status = ttg_job_file_read(&session->document, &session->job);
    if (status == TTGRID_OK)
        status = ttg_session_open_device(session);
    return status == TTGRID_OK ? ttg_job_file_run(&session->job, &session->run) : status;
}

/* Adds the traces and the report to whatever is staged, and gives all their names. */
static enum ttgrid_status commit_outputs(struct ttg_session *session, bool succeeded)
{
    enum ttgrid_status status = ttg_stage_recordings(&session->line, session->run.result, &session->run.outputs,
                                                     succeeded ? "the job recorded nothing" : NULL);
    if (succeeded && ttg_terminal_interrupted())
        return TTGRID_CANCELLED;
    return status == TTGRID_OK ? ttg_outputs_commit(&session->run.outputs) : status;
}

/* A report is wanted most when the program is at fault, so it is written then too, if the run got as far. */
static void write_outputs(struct ttg_session *session, struct ttg_sticky *outcome)
{
    if (!session->ran_job || ttg_option_is_on(&session->line, "dry_run"))
        return;
    if (outcome->status == TTGRID_OK) {
        ttg_sticky_note(outcome, commit_outputs(session, true));
    } else if (outcome->status == TTGRID_FAULT) {
        ttg_outputs_free(&session->run.outputs);
        if (commit_outputs(session, false) != TTGRID_OK)
            fprintf(stderr, "ttgrid-submit: %s\n", ttgrid_error());
    }
}

enum ttgrid_status ttg_session_end(struct ttg_session *session, enum ttgrid_status status)
{
    struct ttg_sticky outcome = {0};
    ttg_sticky_note(&outcome, status);
    ttg_terminal_detach();
    write_outputs(session, &outcome);
    ttg_outputs_free(&session->run.outputs);
    if (outcome.status != TTGRID_OK && ttg_terminal_interrupted())
        outcome = (struct ttg_sticky){TTGRID_CANCELLED, "the job was cancelled"};
    ttg_print_outcome(session, &outcome);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE && outcome.status == TTGRID_OK) {
        fprintf(stderr, "ttgrid-submit: cannot write to standard output: %s\n", strerror(errno));
        outcome.status = TTGRID_UNAVAILABLE;
    }

    ttgrid_options_free(session->job.options);
    ttg_job_file_free(&session->job);
    ttg_document_free(&session->document);
    ttgrid_device_close(session->run.device);
    ttgrid_result_free(session->run.result);
    json_decref(session->extras);
    ttg_free_options(&session->line);
    return outcome.status;
}

json_t *ttg_session_new_document(struct ttg_session *session)
{
    session->document = (struct ttg_document){.root = json_object(), .labels = json_array()};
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
