#include "client/lib/run.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "client/lib/device.h"
#include "client/lib/program.h"
#include "client/lib/result.h"
#include "proto/shared/control.h"

enum { TICK_MS = 100, CANCEL_PATIENCE_TICKS = 50, MOST_SUPPRESSIONS = 256 };

/* A Run and what it points to, beside the program. */
struct run_request {
    Ttg__Run run;
    Ttg__Options options;
    Ttg__CoreRange debug_core;
    Ttg__Options__Suppression suppressions[MOST_SUPPRESSIONS], *suppression_list[MOST_SUPPRESSIONS];
    char *suppression_text;
    struct ttg_configured_kernel *kernels;
};

static char *trim(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static enum ttgrid_status describe_suppressions(struct run_request *request, const char *text)
{
    char *rest = request->suppression_text = strdup(text);
    if (!rest)
        return ttg_no_memory();
    Ttg__Options *options = &request->options;
    options->suppressions = request->suppression_list;
    for (char *item; (item = strsep(&rest, ",\r\n")) != NULL;) {
        char *code = trim(strsep(&item, ":"));
        if (!code[0] && !item)
            continue;
        if (options->n_suppressions == MOST_SUPPRESSIONS)
            return ttg_invalid("at most %d findings can be suppressed", MOST_SUPPRESSIONS);
        Ttg__Options__Suppression *suppression = &request->suppressions[options->n_suppressions];
        ttg__options__suppression__init(suppression);
        suppression->code = code;
        if (item)
            suppression->file = trim(item);
        options->suppressions[options->n_suppressions++] = suppression;
    }
    return TTGRID_OK;
}

static enum ttgrid_status describe_options(struct run_request *request, const struct ttgrid_settings *given,
                                           bool has_user_kernel)
{
    Ttg__Options *options = &request->options;
    ttg__options__init(options);
    options->fast_math = strcmp(ttg_setting_text(given, "math", "exact"), "fast") == 0;
    options->portable_math = ttg_setting_bool(given, "portable_math", false);
    options->without_avx512 = ttg_setting_bool(given, "without_avx512", false);
    options->skip_math = ttg_setting_bool(given, "skip_math", false);
    const char *unrounded = ttg_setting_text(given, "unrounded", "");
    options->unrounded = strcmp(unrounded, "all") == 0
                             ? TTG_ROUNDING_FIDELITY | TTG_ROUNDING_DST | TTG_ROUNDING_REGISTERS
                         : strcmp(unrounded, "dst") == 0      ? TTG_ROUNDING_DST
                         : strcmp(unrounded, "fidelity") == 0 ? TTG_ROUNDING_FIDELITY
                                                              : 0;
    options->check = ttg_setting_bool(given, "check", has_user_kernel);
    options->strict = ttg_setting_bool(given, "strict", false);
    options->shuffle = ttg_setting(given, "shuffle") != NULL;
    options->shuffle_seed = (uint64_t)ttg_setting_int(given, "shuffle", 0);
    options->trace = ttg_setting_bool(given, "trace", false);
    options->noc_trace = ttg_setting_bool(given, "noc_trace", false);
    options->report = ttg_setting_bool(given, "report", false);
    options->time = ttg_setting_bool(given, "time", false) || options->trace || options->noc_trace || options->report;
    options->timeout_s = ttg_setting_float(given, "timeout", 0);
    options->validate_only = ttg_setting_bool(given, "dry_run", false);
    options->release = (char *)ttg_setting_text(given, "release", "");
    char *metal_home = getenv("TT_METAL_HOME");
    if (metal_home)
        options->tt_metal_home = metal_home;
    const struct ttg_value *core = ttg_setting(given, "debug_core");
    if (core) {
        options->debug_core = &request->debug_core;
        ttg__core_range__init(options->debug_core);
        options->debug_core->x0 = options->debug_core->x1 = (uint32_t)core->list[0];
        options->debug_core->y0 = options->debug_core->y1 = (uint32_t)core->list[1];
    }
    return describe_suppressions(request, ttg_setting_text(given, "suppress", ""));
}

static enum ttgrid_status describe_run(struct run_request *request, const struct ttgrid_program *program,
                                       const struct ttgrid_settings *options)
{
    Ttg__Run *run = &request->run;
    *run = *program->message;
    run->options = &request->options;
    run->kernels = calloc(program->kernel_count + 1, sizeof(Ttg__Kernel *));
    request->kernels = calloc(program->kernel_count + 1, sizeof *request->kernels);
    if (!run->kernels || !request->kernels)
        return ttg_no_memory();
    bool has_user_kernel = false;
    for (size_t i = 0; i < program->kernel_count; i++) {
        ttg_kernel_configure(program->kernels[i], &request->kernels[i]);
        run->kernels[run->n_kernels++] = &request->kernels[i].message;
        has_user_kernel |= !ttg_kernel_is_builtin(program->kernels[i]);
    }
    return describe_options(request, options, has_user_kernel);
}

static enum ttgrid_status send_run(struct ttgrid_device *device, const struct ttgrid_program *program,
                                   const struct ttgrid_settings *options, const char *name, bool compile_only)
{
    struct run_request *description = calloc(1, sizeof *description);
    if (!description)
        return ttg_no_memory();
    enum ttgrid_status status = describe_run(description, program, options);
    if (status == TTGRID_OK) {
        description->options.compile_only = compile_only;
        if (name)
            description->run.name = (char *)name;
        Ttg__Request request = TTG__REQUEST__INIT;
        request.body_case = TTG__REQUEST__BODY_RUN;
        request.run = &description->run;
        status = ttg_device_send(device, &request);
    }
    free(description->run.kernels);
    free(description->kernels);
    free(description->suppression_text);
    free(description);
    return status;
}

/* ---- Waiting for the result ---- */

struct wait {
    struct ttgrid_device *device;
    struct ttgrid_result *result;
    uint32_t cores_done, cores_total;
    bool cancelled, over;
    int silent_ticks; /* since the cancellation */
};

static bool take_cancellation(const struct ttgrid_device *device)
{
    eventfd_t count;
    return eventfd_read(device->cancel_fd, &count) == 0;
}

static enum ttgrid_status send_cancel(struct ttgrid_device *device)
{
    Ttg__Empty empty = TTG__EMPTY__INIT;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_CANCEL;
    request.cancel = &empty;
    return ttg_device_send(device, &request);
}

static void show_progress(const struct wait *wait)
{
    if (wait->device->on_progress)
        wait->device->on_progress(wait->device->progress_context, wait->cores_done, wait->cores_total);
}

static enum ttgrid_status take_reply(struct wait *wait, Ttg__Reply *reply)
{
    struct ttgrid_device *device = wait->device;
    switch (reply->body_case) {
    case TTG__REPLY__BODY_PROGRESS:
        wait->cores_done = reply->progress->cores_done;
        wait->cores_total = reply->progress->stage == TTG__PROGRESS__STAGE__RUNNING ? reply->progress->cores : 0;
        show_progress(wait);
        return TTGRID_OK;
    case TTG__REPLY__BODY_PRINT: {
        const char *text = ttg_result_add_print(wait->result, reply->print);
        if (text && device->on_output)
            device->on_output(device->output_context, text);
        return TTGRID_OK;
    }
    case TTG__REPLY__BODY_RESULT:
        wait->over = true;
        return ttg_result_add_run(wait->result, reply->result);
    case TTG__REPLY__BODY_FAILURE:
        ttg_result_add_details(wait->result, reply->failure->details);
        return ttg_reply_failure(device, reply);
    default:
        return ttg_reply_failure(device, reply);
    }
}

static enum ttgrid_status wait_once(struct wait *wait)
{
    struct ttgrid_device *device = wait->device;
    struct pollfd fds[] = {{.fd = device->socket, .events = POLLIN}, {.fd = device->cancel_fd, .events = POLLIN}};
    if (poll(fds, 2, TICK_MS) < 0)
        return errno == EINTR ? TTGRID_OK : ttg_device_lose(device, -errno);
    if (fds[1].revents && take_cancellation(device) && !wait->cancelled) {
        wait->cancelled = true;
        return send_cancel(device);
    }
    if (!fds[0].revents) {
        show_progress(wait);
        bool given_up = wait->cancelled && ++wait->silent_ticks > CANCEL_PATIENCE_TICKS;
        return given_up ? ttg_device_lose(device, -EAGAIN) : TTGRID_OK;
    }
    Ttg__Reply *reply;
    enum ttgrid_status status = ttg_device_receive(device, &reply);
    if (status != TTGRID_OK)
        return status;
    status = take_reply(wait, reply);
    ttg_reply_free(reply);
    return status;
}

static enum ttgrid_status submit(struct ttgrid_device *device, const struct ttgrid_program *program,
                                 const struct ttgrid_settings *options, struct ttgrid_result *result, bool compile_only)
{
    enum ttgrid_status status = program ? ttg_sticky_check(&program->error) : ttg_no_memory();
    if (status != TTGRID_OK || (status = ttg_options_check(options)) != TTGRID_OK ||
        (status = ttg_device_check(device)) != TTGRID_OK)
        return status;
    if (program->device && program->device != device)
        return ttg_invalid("a circular buffer lies on a tensor of another device");

    struct wait wait = {.device = device, .result = result, .cancelled = take_cancellation(device)};
    if (!wait.cancelled) {
        status = send_run(device, program, options, result->step_name, compile_only);
        while (status == TTGRID_OK && !wait.over)
            status = wait_once(&wait);
    }
    return wait.cancelled ? ttg_fail(TTGRID_CANCELLED, "the run was cancelled") : status;
}

enum ttgrid_status ttg_run_in_step(struct ttgrid_device *device, const struct ttgrid_program *program,
                                   const struct ttgrid_settings *options, struct ttgrid_result *result)
{
    if (program && program->kernel_count == 0)
        return ttg_sticky_check(&program->error);
    return submit(device, program, options, result, false);
}

static enum ttgrid_status submit_as_step(struct ttgrid_device *device, const struct ttgrid_program *program,
                                         const struct ttgrid_settings *options, struct ttgrid_result *given,
                                         bool compile_only)
{
    struct ttgrid_result *result = given ? given : ttgrid_result_new();
    if (!result)
        return ttg_no_memory();
    ttg_result_begin_step(result, NULL);
    enum ttgrid_status status = ttg_result_end_step(result, submit(device, program, options, result, compile_only));
    if (!given)
        ttgrid_result_free(result);
    return status;
}

enum ttgrid_status ttgrid_program_run(struct ttgrid_device *device, const struct ttgrid_program *program,
                                      const struct ttgrid_settings *options, struct ttgrid_result *result)
{
    return submit_as_step(device, program, options, result, false);
}

enum ttgrid_status ttgrid_program_compile(struct ttgrid_device *device, const struct ttgrid_program *program,
                                          const struct ttgrid_settings *options, struct ttgrid_result *result)
{
    return submit_as_step(device, program, options, result, true);
}
