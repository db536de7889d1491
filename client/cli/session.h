/* What every command shares: the common options, the device, and the way a command ends. */
#pragma once
#include "client/cli/options.h"
#include "client/job/run.h"

struct ttg_session {
    struct ttg_command_line line;
    bool json;
    struct ttg_document document;
    struct ttg_job_file job; /* holds the options, for a command without a job too */
    struct ttg_run run;      /* holds the device, the result and the outputs */
    json_t *extras;          /* keys that the command adds to the JSON result */
    bool ran_job;
};

enum ttgrid_status ttg_session_start(struct ttg_session *session);
void ttg_add_common_options(struct ttg_command_line *line, const struct ttgrid_settings *options);
/* Checks the common options, and hands them to the library. */
enum ttgrid_status ttg_session_configure(struct ttg_session *session);
enum ttgrid_status ttg_session_open_device(struct ttg_session *session);
/* Reads session->document as a job, and runs it. */
enum ttgrid_status ttg_session_run_job(struct ttg_session *session);
/* Writes the outputs if all went well, prints the result, frees everything and returns the exit status. */
enum ttgrid_status ttg_session_end(struct ttg_session *session, enum ttgrid_status status);

/* For a command that writes session->document itself: starts an empty one. */
json_t *ttg_session_new_document(struct ttg_session *session);
/* Sets object[key] to value, which it takes over, and has faults in it blamed on the label. NULL sets nothing. */
void ttg_session_put(struct ttg_session *session, json_t *object, const char *key, json_t *value, const char *label);
/* The same with an option's value and name. */
void ttg_session_put_option(struct ttg_session *session, json_t *object, const char *key,
                            const struct ttg_option *option);
/* object[key], made empty if it is absent. */
json_t *ttg_child_object(json_t *object, const char *key);

/* Prints the findings, the failure if there is one, and the JSON result or a summary. */
void ttg_print_outcome(struct ttg_session *session, const struct ttg_sticky *outcome);
