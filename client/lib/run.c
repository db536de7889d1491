/* A program goes through three steps: it is placed, its kernels are built, and it is run. */
#include "client/lib/run.h"

#include <stdlib.h>

#include "client/lib/known_modules.h"
#include "client/lib/placing.h"
#include "client/lib/result.h"
#include "client/lib/run_options.h"
#include "client/lib/waiting.h"
#include "proto/failure_kind.h"
#include "proto/shared/futex.h"
#include "proto/wire/builtin.h"

enum purpose { TO_RUN, TO_COMPILE, TO_BUILD_AHEAD };

struct submission {
    struct ttgrid_device *device;
    struct ttgrid_result *result;
    enum purpose purpose;
    struct ttg_placed_program placed;
    struct ttg_run_options options;
    Ttg__Build build;
    Ttg__Reply *built; /* the placed kernels point into it */
};

static enum ttgrid_status build(struct submission *submission)
{
    struct ttg_placed_program *placed = &submission->placed;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_BUILD;
    request.build = &submission->build;
    const uint64_t start = ttg_now_ns();
    enum ttgrid_status status =
        ttg_await_reply(submission->device, &request, TTG__REPLY__BODY_BUILT, submission->result, &submission->built);
    if (status != TTGRID_OK)
        return status;
    const Ttg__Built *built = submission->built->built;
    if (!built->failure || built->failure->kind == TTG_COMPILE_ERROR)
        status = ttg_result_add_build(submission->result, request.build, built, (double)(ttg_now_ns() - start) / 1e6);
    if (built->failure) {
        ttg_result_add_details(submission->result, built->output);
        Ttg__Reply failure = {.body_case = TTG__REPLY__BODY_FAILURE, .failure = built->failure};
        return ttg_reply_failure(submission->device, &failure);
    }
    if (built->output[0])
        ttg_show_print(submission->device, submission->result, &(Ttg__Print){.thread = "", .text = built->output});
    for (size_t i = 0; i < built->n_modules && i < placed->run.n_kernels; i++)
        placed->run.kernels[i]->module = built->modules[i]->path;
    ttg_known_modules_add(submission->device->known_modules, request.build, built);
    return status;
}

static enum ttgrid_status build_ahead(struct submission *submission)
{
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_BUILD_AHEAD;
    request.build_ahead = &submission->build;
    return ttg_device_send(submission->device, &request);
}

/* With only_faults, a program in which nothing was found leaves the result as it was. */
static enum ttgrid_status run(struct submission *submission, bool validate_only, bool only_faults)
{
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_RUN;
    request.run = &submission->placed.run;
    request.run->options = &submission->options.message;
    request.run->options->validate_only = validate_only;
    if (submission->result->step_name)
        request.run->name = (char *)submission->result->step_name;
    Ttg__Reply *reply;
    enum ttgrid_status status =
        ttg_await_reply(submission->device, &request, TTG__REPLY__BODY_RESULT, submission->result, &reply);
    if (status != TTGRID_OK)
        return status;
    if (!only_faults || reply->result->n_findings > 0)
        status = ttg_result_add_run(submission->result, reply->result);
    ttg_reply_free(reply);
    return status;
}

static enum ttgrid_status take_steps(struct submission *submission, const struct ttgrid_program *program,
                                     const struct ttgrid_settings *options)
{
    enum ttgrid_status status =
        ttg_place_program(&submission->device->chip, submission->device->l1_first_free, program, &submission->placed);
    if (status != TTGRID_OK)
        return status;
    submission->build.sources = submission->placed.sources;
    submission->build.n_sources = program->kernel_count;
    const bool compiles = ttg_compiles_any(&submission->build);
    if ((status = ttg_run_options_read(&submission->options, options, compiles)) != TTGRID_OK)
        return status;
    /* The hooks of a checked build also count what a kernel does between its calls. */
    submission->build.check = submission->options.message.check || submission->options.message.time;
    submission->build.debug = submission->options.message.debug_core != NULL;
    if (submission->purpose == TO_BUILD_AHEAD)
        return build_ahead(submission);
    if (ttg_setting_bool(options, "dry_run", false))
        return (status = ttg_check_request_size(&submission->build.base)) ? status : run(submission, true, false);
    if (ttg_known_modules_find(submission->device->known_modules, &submission->build, submission->placed.run.kernels))
        return run(submission, submission->build.compile_only, false);
    /* A program that cannot run should not wait for the compiler to be told so. */
    if ((compiles && (status = run(submission, true, true))) || (status = build(submission)))
        return status;
    return run(submission, submission->build.compile_only, false);
}

static enum ttgrid_status submit(struct ttgrid_device *device, const struct ttgrid_program *program,
                                 const struct ttgrid_settings *options, struct ttgrid_result *result,
                                 enum purpose purpose)
{
    enum ttgrid_status status = program ? ttg_sticky_check(&program->error) : ttg_no_memory();
    if (status != TTGRID_OK || (status = ttg_options_check(options)) != TTGRID_OK ||
        (status = ttg_device_check(device)) != TTGRID_OK)
        return status;
    if (program->device && program->device != device)
        return ttg_invalid("a circular buffer lies on a tensor of another device");

    struct submission *submission = calloc(1, sizeof *submission);
    if (!submission)
        return ttg_no_memory();
    submission->device = device;
    submission->result = result;
    ttg__build__init(&submission->build);
    submission->purpose = purpose;
    submission->build.compile_only = purpose == TO_COMPILE;
    submission->build.release = (char *)ttg_setting_text(options, "release", "");
    const char *metal_home = getenv("TT_METAL_HOME");
    submission->build.tt_metal_home = (char *)ttg_setting_text(options, "tt_metal_home", metal_home ? metal_home : "");
    status = take_steps(submission, program, options);
    ttg_reply_free(submission->built);
    ttg_placed_program_free(&submission->placed);
    free(submission->options.suppression_text);
    free(submission);
    return status;
}

enum ttgrid_status ttg_run_in_step(struct ttgrid_device *device, const struct ttgrid_program *program,
                                   const struct ttgrid_settings *options, struct ttgrid_result *result)
{
    if (program && program->kernel_count == 0)
        return ttg_sticky_check(&program->error);
    return submit(device, program, options, result, TO_RUN);
}

enum ttgrid_status ttg_build_ahead(struct ttgrid_device *device, const struct ttgrid_program *program,
                                   const struct ttgrid_settings *options)
{
    return submit(device, program, options, NULL, TO_BUILD_AHEAD);
}

static enum ttgrid_status submit_as_step(struct ttgrid_device *device, const struct ttgrid_program *program,
                                         const struct ttgrid_settings *options, struct ttgrid_result *given,
                                         enum purpose purpose)
{
    struct ttgrid_result *result = given ? given : ttgrid_result_new();
    if (!result)
        return ttg_no_memory();
    ttg_result_begin_step(result, NULL);
    enum ttgrid_status status = ttg_result_end_step(result, submit(device, program, options, result, purpose));
    if (!given)
        ttgrid_result_free(result);
    return status;
}

enum ttgrid_status ttgrid_program_run(struct ttgrid_device *device, const struct ttgrid_program *program,
                                      const struct ttgrid_settings *options, struct ttgrid_result *result)
{
    return submit_as_step(device, program, options, result, TO_RUN);
}

enum ttgrid_status ttgrid_program_compile(struct ttgrid_device *device, const struct ttgrid_program *program,
                                          const struct ttgrid_settings *options, struct ttgrid_result *result)
{
    return submit_as_step(device, program, options, result, TO_COMPILE);
}
