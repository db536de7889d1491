#include "client/metal/device/launch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "client/lib/known_modules.h"
#include "client/lib/render.h"
#include "client/lib/run.h"
#include "client/lib/settings.h"
#include "client/metal/device/interrupts.h"
#include "client/metal/observer/notes.h"
#include "client/metal/run/environment.h"
#include "client/metal/saving/saving.h"
#include "proto/shared/control.h"

struct launch {
    struct ttg_host_launcher *launcher;
    struct ttgrid_program *program;
    struct ttgrid_result *result;
    bool has_user_kernel;
    struct ttg_snapshot *snapshot; /* for --save-failed */
    struct ttg_operation_note operation;
    char caller[sizeof(struct ttg_operation_note) + 16]; /* "FILE:LINE", or empty */
    char title[2 * sizeof(struct ttg_operation_note)];   /* both, as the subject of a sentence */
};

static void watch_signals(void *context, uint32_t cores_done, uint32_t cores_total)
{
    (void)cores_done, (void)cores_total;
    const struct launch *launch = context;
    if (ttg_interrupts_poll())
        ttgrid_device_cancel(launch->launcher->link.device);
}

static const char *operation_name(const struct launch *launch)
{
    return launch->operation.name[0] ? launch->operation.name : NULL;
}

/* Prints go where a card's do. How to attach a debugger must get past a test runner, which would hold it back. */
static void show_output(void *context, const char *text)
{
    const struct launch *launch = context;
    json_t *prints = launch->result->prints;
    const char *prompt = strstr(text, TTG_DEBUGGER_PROMPT);
    if (prompt && ttg_setting(launch->launcher->link.options, "debug_core")) {
        ttg_launcher_notice("launch %" PRIu64 ", %s is %.*s", launch->launcher->launches, launch->title,
                            (int)strcspn(prompt, "\n"), prompt);
    } else if (json_object_get(json_array_get(prints, json_array_size(prints) - 1), "core")) {
        fputs(text, stdout);
        fflush(stdout);
    } else if (launch->has_user_kernel) {
        fputs(text, stderr); /* the compiler's warnings */
    }
    /* A kernel may print without end. */
    json_array_clear(prints);
    watch_signals(context, 0, 0);
}

static void take_snapshot(struct launch *launch)
{
    if (ttg_snapshot_take(launch->launcher->link.device, launch->program, &launch->snapshot) == TTGRID_OK)
        return;
    ttg_launcher_notice("--save-failed cannot keep a program: %s", ttgrid_error());
    ttg_snapshot_free(launch->snapshot);
    launch->snapshot = NULL;
}

static void save_snapshot(const struct launch *launch, FILE *out)
{
    char *job_file = NULL;
    if (ttg_snapshot_save(launch->snapshot, launch->result, getenv(TTG_RUN_SAVE_FAILED), launch->operation.name,
                          getenv(TTG_RUN_TREE), &job_file) == TTGRID_OK)
        fprintf(out, "Saved as %s\n", job_file);
    else
        fprintf(out, "The program could not be saved: %s\n", ttgrid_error());
    free(job_file);
}

static enum ttgrid_status run(struct launch *launch)
{
    struct ttg_daemon_link *link = &launch->launcher->link;
    if (!launch->launcher->check_is_chosen)
        ttgrid_set_bool(link->options, "check", launch->has_user_kernel);
    if (!ttg_notes_know_buffers())
        ttg_launcher_notice(
            "tt-metal's buffers cannot be seen, so overruns and unwritten pages of tensors are not found");
    if (getenv(TTG_RUN_SAVE_FAILED))
        take_snapshot(launch);
    ttgrid_device_on_progress(link->device, watch_signals, launch);
    ttgrid_device_on_output(link->device, show_output, launch);
    ttg_result_begin_step(launch->result, operation_name(launch));
    const enum ttgrid_status status = ttg_run_in_step(link->device, launch->program, link->options, launch->result);
    ttgrid_device_on_progress(link->device, NULL, NULL);
    ttgrid_device_on_output(link->device, NULL, NULL);
    /* A cancellation that came too late must not end the next launch. */
    eventfd_read(link->device->cancel_fd, &(eventfd_t){0});
    return status;
}

/* Some of tt-metal's own kernels have errors that do no harm, and their users could not mend them. */
static bool must_raise(const struct launch *launch, enum ttgrid_status status)
{
    const struct ttg_program_record *record = launch->result->programs;
    while (record && record->next)
        record = record->next;
    const bool completed = status == TTGRID_FAULT && record && record->message->completed;
    return status != TTGRID_OK && (launch->has_user_kernel || !completed);
}

/* NULL if memory is short. */
static char *describe_fault(struct launch *launch, enum ttgrid_status status, const char *error)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    const bool has_findings = status == TTGRID_FAULT && !launch->result->details && launch->result->findings;
    fprintf(out, "%s failed:%s%s\n", launch->title, has_findings ? "" : " ", has_findings ? "" : error);
    ttg_write_rendering(out, launch->result, getenv(TTG_RUN_NOTES) ? TTGRID_AS_TEXT_WITH_NOTES : TTGRID_AS_TEXT);
    if (status == TTGRID_FAULT && launch->snapshot)
        save_snapshot(launch, out);
    if (fclose(out) != 0) {
        free(text);
        return NULL;
    }
    text[size - 1] = '\0';
    return text;
}

static enum ttgrid_status conclude(struct launch *launch, enum ttgrid_status status)
{
    if (ttg_interrupted())
        return TTGRID_OK;
    const bool raises = must_raise(launch, status);
    if (raises)
        launch->launcher->fault = describe_fault(launch, status, ttgrid_error());
    /* A module may have been removed from the cache. */
    if (raises && launch->launcher->link.device)
        ttg_known_modules_forget(launch->launcher->link.device->known_modules);
    ttg_launcher_add_launch(launch->result, operation_name(launch), launch->caller[0] ? launch->caller : NULL, raises);
    return raises ? status : TTGRID_OK;
}

static void find_origin(struct launch *launch)
{
    ttg_notes_operation(&launch->operation);
    const char *name = operation_name(launch) ? operation_name(launch) : "a program";
    snprintf(launch->title, sizeof launch->title, "%s", name);
    if (!launch->operation.file[0])
        return;
    snprintf(launch->caller, sizeof launch->caller, "%s:%u", launch->operation.file, launch->operation.line);
    snprintf(launch->title, sizeof launch->title, "%s, called at %s,", name, launch->caller);
}

static enum ttgrid_status take_steps(struct launch *launch, const struct ttg_host_grid *grid,
                                     const struct ttg_host_node *const *nodes)
{
    find_origin(launch);
    enum ttgrid_status status = ttg_device_check(launch->launcher->link.device);
    if (status == TTGRID_OK)
        status = ttg_notes_update(launch->launcher->link.device);
    if (status == TTGRID_OK)
        status = ttg_assemble(grid, nodes, launch->launcher->builds, launch->program, &launch->has_user_kernel);
    if (status == TTGRID_OK)
        status = run(launch);
    status = conclude(launch, status);
    ttg_link_end_launch(&launch->launcher->link);
    return status;
}

enum ttgrid_status ttg_host_launch(struct ttg_host_launcher *launcher, const struct ttg_host_grid *grid,
                                   const struct ttg_host_node *const *nodes)
{
    /* An operation of several programs goes on until it returns to Python. */
    if (ttg_interrupted())
        return TTGRID_OK;
    launcher->launches++;
    struct launch launch = {.launcher = launcher, .program = ttgrid_program_new(), .result = ttgrid_result_new()};
    const enum ttgrid_status status =
        launch.program && launch.result ? take_steps(&launch, grid, nodes) : ttg_no_memory();
    ttg_snapshot_free(launch.snapshot);
    ttgrid_result_free(launch.result);
    ttgrid_program_free(launch.program);
    return status;
}
