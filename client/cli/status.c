/* ttgrid-submit status */
#include "client/cli/command.h"

#include <stdio.h>

static void print_value(const json_t *value)
{
    if (json_is_string(value))
        fputs(json_string_value(value), stdout);
    else
        json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    putchar('\n');
}

static enum ttgrid_status run(const struct ttg_command *command, struct ttg_session *session)
{
    (void)command;
    const char *text = NULL;
    enum ttgrid_status status = ttg_session_open_device(session);
    if (status != TTGRID_OK || (status = ttgrid_device_status(session->run.device, &text)) != TTGRID_OK)
        return status;
    json_t *daemon = json_loads(text, 0, NULL);
    if (json_object_set_new(session->extras, "daemon", daemon) != 0)
        return ttg_no_memory();
    if (session->json)
        return TTGRID_OK;
    if (ttgrid_device_get(session->run.device, TTGRID_IS_PRIVATE))
        puts("No daemon is running, so each command starts a private one, like this:");
    for (void *at = json_object_iter(daemon); at; at = json_object_iter_next(daemon, at)) {
        printf("%-18s", json_object_iter_key(at));
        print_value(json_object_iter_value(at));
    }
    return TTGRID_OK;
}

const struct ttg_command ttg_status_command = {.name = "status", .summary = "describe the daemon", .run = run};
