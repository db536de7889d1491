#include "client/metal/device/launch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "client/lib/known_modules.h"
#include "client/lib/render.h"
#include "client/lib/run.h"
#include "client/lib/settings.h"
#include "client/metal/builds/progress.h"
#include "client/metal/device/interrupts.h"
#include "client/metal/observer/notes.h"
#include "client/metal/run/environment.h"
#include "client/metal/saving/saving.h"
#include "proto/shared/control.h"

struct launch {
    struct ttg_host_launcher *launcher;
    const struct ttg_host_program *sent;
    const struct ttg_replay *replay;
    struct ttgrid_result *result;
    struct ttg_build_progress progress;
    struct ttg_snapshot *snapshot;                       /* for --save-failed */
    char caller[sizeof(struct ttg_operation_note) + 16]; /* "FILE:LINE", or empty */
    char title[2 * sizeof(struct ttg_operation_note)];   /* both, as the subject of a sentence */
};

static void watch_signals(const struct launch *launch)
{
    if (ttg_interrupts_poll())
        ttgrid_device_cancel(launch->launcher->link.device);
}

static const char *operation_name(const struct launch *launch)
{
    return launch->sent->operation.name[0] ? launch->sent->operation.name : NULL;
}

static void show_progress(void *context, uint32_t cores_done, uint32_t cores_total)
{
    (void)cores_done;
    struct launch *launch = context;
    if (cores_total == 0)
        ttg_build_progress_show(&launch->progress, operation_name(launch));
    else
        ttg_build_progress_clear(&launch->progress);
    watch_signals(launch);
}

/* Prints go where a card's do. How to attach a debugger must get past a test runner, which would hold it back. */
static void show_output(void *context, const char *text)
{
    struct launch *launch = context;
    ttg_build_progress_clear(&launch->progress);
    json_t *prints = launch->result->prints;
    const char *prompt = strstr(text, TTG_DEBUGGER_PROMPT);
    if (prompt && ttg_setting(launch->launcher->link.options, "debug_core")) {
        ttg_launcher_notice("launch %" PRIu64 ", %s is %.*s", launch->launcher->launches, launch->title,
                            (int)strcspn(prompt, "\n"), prompt);
    } else if (json_object_get(json_array_get(prints, json_array_size(prints) - 1), "core")) {
        fputs(text, stdout);
        fflush(stdout);
    } else if (launch->sent->has_user_kernel) {
        fputs(text, stderr); /* the compiler's warnings */
    }
    /* A kernel may print without end. */
    json_array_clear(prints);
    watch_signals(launch);
}

static void take_snapshot(struct launch *launch)
{
    if (ttg_snapshot_take(launch->launcher->link.device, launch->sent->program, &launch->snapshot) == TTGRID_OK)
        return;
    ttg_launcher_notice("--save-failed cannot keep a program: %s", ttgrid_error());
    ttg_snapshot_free(launch->snapshot);
    launch->snapshot = NULL;
}

static void save_snapshot(const struct launch *launch, FILE *out)
{
    char *job_file = NULL;
    if (ttg_snapshot_save(launch->snapshot, launch->result, getenv(TTG_RUN_SAVE_FAILED), launch->sent->operation.name,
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
        ttgrid_set_bool(link->options, "check", launch->sent->has_user_kernel);
    if (!ttg_notes_know_buffers())
        ttg_launcher_notice(
            "tt-metal's buffers cannot be seen, so overruns and unwritten pages of tensors are not found");
    /* A snapshot has the live buffers, which are not a trace's. */
    if (getenv(TTG_RUN_SAVE_FAILED) && !launch->replay)
        take_snapshot(launch);
    ttgrid_device_on_progress(link->device, show_progress, launch);
    ttgrid_device_on_output(link->device, show_output, launch);
    ttg_result_begin_step(launch->result, operation_name(launch));
    const enum ttgrid_status status =
        ttg_run_in_step(link->device, launch->sent->program, link->options, launch->result);
    ttg_build_progress_clear(&launch->progress);
    ttgrid_device_on_progress(link->device, NULL, NULL);
    ttgrid_device_on_output(link->device, NULL, NULL);
    /* A cancellation that came too late must not end the next launch. */
    eventfd_read(link->device->cancel_fd, &(eventfd_t){0});
    return status;
}

/* NULL if the program was not run. */
static const Ttg__Result *last_run(const struct launch *launch)
{
    const struct ttg_program_record *record = launch->result->programs;
    while (record && record->next)
        record = record->next;
    return record ? record->message : NULL;
}

/* Some of tt-metal's own kernels have errors that do no harm, and their users could not mend them. */
static bool must_raise(const struct launch *launch, enum ttgrid_status status)
{
    const bool completed = status == TTGRID_FAULT && last_run(launch) && last_run(launch)->completed;
    return status != TTGRID_OK && (launch->sent->has_user_kernel || !completed);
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
    if (has_findings && last_run(launch) && !last_run(launch)->completed && ttg_notes_are_asynchronous())
        fputs("ttgrid does not support programs that need one another in flight, as asynchronous slow dispatch allows: "
              "it runs each to its end.\n",
              out);
    if (status == TTGRID_FAULT && launch->snapshot)
        save_snapshot(launch, out);
    if (fclose(out) != 0) {
        free(text);
        return NULL;
    }
    text[size - 1] = '\0';
    return text;
}

static void send_launch(const struct launch *launch, bool raises)
{
    const struct ttg_host_program *sent = launch->sent;
    const char *fault = launch->launcher->fault ? launch->launcher->fault : ttgrid_error();
    ttg_launcher_add_launch(launch->result, &(struct ttg_launch_note){.number = launch->launcher->launches,
                                                                      .operation = sent->operation.name,
                                                                      .file = sent->operation.file,
                                                                      .line = sent->operation.line,
                                                                      .inputs = sent->inputs.text,
                                                                      .outputs = sent->outputs.text,
                                                                      .fault = raises ? fault : NULL});
}

static void send_row(const struct launch *launch)
{
    if (!launch->sent->row || !last_run(launch) || !last_run(launch)->timed)
        return;
    ttg_ops_row_add_run(launch->sent->row, &launch->launcher->link.device->chip, last_run(launch), launch->replay);
    ttg_launcher_add_row(launch->sent->row);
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
    send_launch(launch, raises);
    send_row(launch);
    return raises ? status : TTGRID_OK;
}

static enum ttgrid_status begin(struct launch *launch)
{
    const struct ttg_operation_note *operation = &launch->sent->operation;
    const char *name = operation_name(launch) ? operation_name(launch) : "a program";
    if (operation->file[0])
        snprintf(launch->caller, sizeof launch->caller, "%s:%u", operation->file, operation->line);
    if (operation->file[0])
        snprintf(launch->title, sizeof launch->title, "%s, %s at %s,", name,
                 launch->replay ? "captured in a trace" : "called", launch->caller);
    else
        snprintf(launch->title, sizeof launch->title, "%s", name);
    return (launch->result = ttgrid_result_new()) ? TTGRID_OK : ttg_no_memory();
}

/* Puts the operation's name before the last error. */
static enum ttgrid_status blame(struct ttg_host_launcher *launcher, const struct ttg_host_program *sent,
                                enum ttgrid_status status)
{
    struct launch launch = {.launcher = launcher, .sent = sent};
    if (status != TTGRID_OK && begin(&launch) == TTGRID_OK)
        launcher->fault = describe_fault(&launch, status, ttgrid_error());
    ttgrid_result_free(launch.result);
    return status;
}

enum ttgrid_status ttg_host_program_read(struct ttg_host_launcher *launcher, const struct ttg_host_grid *grid,
                                         const struct ttg_host_node *const *nodes, struct ttg_host_program *sent)
{
    *sent = (struct ttg_host_program){.program = ttgrid_program_new()};
    ttg_notes_operation(&sent->operation);
    const struct ttg_seen_operands *operands = ttg_notes_operands();
    enum ttgrid_status status = sent->program ? ttg_device_check(launcher->link.device) : ttg_no_memory();
    if (status == TTGRID_OK)
        status = ttg_assemble(grid, nodes, launcher->builds, sent->program, &sent->has_user_kernel);
    if (status == TTGRID_OK && getenv(TTG_RUN_OPS_CSV))
        sent->row = ttg_ops_row_new(&grid->chip, sent->program, &sent->operation, operands);
    if (operands) {
        sent->inputs = ttg_operands_text(&operands->inputs);
        sent->outputs = ttg_operands_text(&operands->outputs);
    }
    return blame(launcher, sent, status);
}

void ttg_host_program_free(struct ttg_host_program *sent)
{
    ttgrid_program_free(sent->program);
    json_decref(sent->row);
}

enum ttgrid_status ttg_host_program_run(struct ttg_host_launcher *launcher, const struct ttg_host_program *sent,
                                        const struct ttg_replay *replay)
{
    launcher->launches++;
    launcher->expects_user_kernel = false;
    struct launch launch = {.launcher = launcher, .sent = sent, .replay = replay};
    enum ttgrid_status status = begin(&launch);
    if (status == TTGRID_OK)
        status = conclude(&launch, run(&launch));
    ttg_snapshot_free(launch.snapshot);
    ttgrid_result_free(launch.result);
    return status;
}

enum ttgrid_status ttg_host_launch(struct ttg_host_launcher *launcher, const struct ttg_host_grid *grid,
                                   const struct ttg_host_node *const *nodes)
{
    /* An operation of several programs goes on until it returns to Python. */
    if (ttg_interrupted())
        return TTGRID_OK;
    struct ttg_host_program sent;
    enum ttgrid_status status = ttg_host_program_read(launcher, grid, nodes, &sent);
    if (status == TTGRID_OK)
        status = blame(launcher, &sent, ttg_notes_update(launcher->link.device));
    if (status == TTGRID_OK)
        status = ttg_host_program_run(launcher, &sent, NULL);
    ttg_link_end_launch(&launcher->link);
    ttg_host_program_free(&sent);
    return status;
}
