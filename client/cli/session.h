/* What every command shares: the common options, the device, and the way a command ends. */
#pragma once
#include "client/cli/options.h"
#include "client/job/job.h"

#define TTG_OUT_OF_MEMORY_JSON                                                                                         \
    "{\"ok\": false, \"steps\": [], \"findings\": [], \"error\": \"the host is out of memory\"}"

struct ttg_session {
    struct ttg_command_line line;
    bool json;
    struct ttg_problem problem;
    struct ttg_document document;
    struct ttg_job job;
    struct ttg_outputs outputs;
    struct ttg_run run; /* holds the device, its options and the result */
    json_t *extras;     /* keys that the command adds to the JSON result */
    bool ran_job;
};

/* Returns false if memory ran out. */
bool ttg_session_start(struct ttg_session *session);
void ttg_add_common_options(struct ttg_command_line *line, const struct ttgrid_settings *options);
/* Checks the common options, and hands them to the library. */
bool ttg_session_configure(struct ttg_session *session);
bool ttg_session_open_device(struct ttg_session *session);
/* Reads session->document as a job, and runs it. */
bool ttg_session_run_job(struct ttg_session *session);
/* Writes the outputs if all went well, prints the result, frees everything and returns the exit status. */
int ttg_session_end(struct ttg_session *session, bool ok);

/* For a command that writes session->document itself: starts an empty one. */
json_t *ttg_session_new_document(struct ttg_session *session);
/* Sets object[key] to value, which it takes over, and has faults in it blamed on the label. NULL sets nothing. */
void ttg_session_put(struct ttg_session *session, json_t *object, const char *key, json_t *value, const char *label);
/* The same with an option's value and name. */
void ttg_session_put_option(struct ttg_session *session, json_t *object, const char *key,
                            const struct ttg_option *option);
/* object[key], made empty if it is absent. */
json_t *ttg_child_object(json_t *object, const char *key);

/* Prints a successful job's accuracy, time and traffic. */
void ttg_print_summary(const struct ttg_session *session, const json_t *result);
