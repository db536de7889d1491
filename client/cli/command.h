/* The subcommands of ttgrid-submit. */
#pragma once
#include "client/cli/session.h"

struct ttg_command {
    const char *name, *summary;
    char usage[160]; /* what follows the name */
    size_t min_operands, max_operands;
    const struct ttgrid_op *op; /* of a built-in operation */
    /* Optional. Adds the command's own options. */
    void (*declare)(const struct ttg_command *command, struct ttg_command_line *line);
    enum ttgrid_status (*run)(const struct ttg_command *command, struct ttg_session *session);
};

extern const struct ttg_command ttg_run_command, ttg_compile_command, ttg_status_command, ttg_explain_command;

struct ttg_command ttg_operation_command(const struct ttgrid_op *op);
