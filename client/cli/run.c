/* ttgrid-submit run */
#include "client/cli/command.h"

#include <string.h>

static enum ttgrid_status run(const struct ttg_command *command, struct ttg_session *session)
{
    (void)command;
    const char *path = strcmp(session->line.operands[0], "-") == 0 ? "/dev/stdin" : session->line.operands[0];
    enum ttgrid_status status = ttg_document_load(path, &session->document);
    return status == TTGRID_OK ? ttg_session_run_job(session) : status;
}

const struct ttg_command ttg_run_command = {
    .name = "run",
    .summary = "run a job file: operations, or programs of your own kernels",
    .usage = "JOB.json",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
