/* What a command came to, in words or as JSON. */
#include "client/cli/session.h"
#include "client/lib/render.h"

#include <stdio.h>
#include <string.h>

static double number(const json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }

static void print_bytes(const char *before, double bytes, const char *after)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof units[0]; unit++)
        bytes /= 1024;
    printf("%s%.4g %s%s", before, bytes, units[unit], after);
}

static void print_step(const struct ttg_job_file *job, size_t index, const json_t *step)
{
    const char *op = json_string_value(json_object_get(json_array_get(job->steps.json, index), "op"));
    const json_t *noc = json_object_get(step, "noc"), *verify = json_object_get(step, "verify");
    if (job->step_count > 1)
        printf("step %zu, ", index + 1);
    printf("%s: %.0f core%s, %.1f ms", op ? op : "program", number(step, "cores"),
           number(step, "cores") == 1 ? "" : "s", number(step, "run_ms"));
    if (number(step, "compile_ms") >= 1)
        printf(", after %.0f ms to build its kernels", number(step, "compile_ms"));
    putchar('\n');
    if (verify)
        printf("  verified  relative error %.3g (tolerance %.3g), largest error %.3g\n",
               number(verify, "relative_error"), number(verify, "tolerance"), number(verify, "max_error"));
    printf("  NoC       %.0f reads, %.0f writes, %.0f multicasts, %.0f semaphore operations\n", number(noc, "reads"),
           number(noc, "writes"), number(noc, "multicasts"), number(noc, "semaphore_ops"));
    print_bytes("  DRAM      ", number(noc, "dram_read_bytes"), " read");
    print_bytes(", ", number(noc, "dram_write_bytes"), " written\n");
    if (json_object_get(step, "device_cycles"))
        printf("  device    %.0f cycles, estimated\n", number(step, "device_cycles"));
}

static void print_tensor(const struct ttg_job_tensor *tensor)
{
    const struct ttg_comparison *found = &tensor->expect.comparison;
    if (tensor->expect.judged) {
        printf("%s matches %s: ", tensor->node.key, tensor->expect.file);
        if (!isnan(found->pcc))
            printf("PCC %.7g, ", found->pcc);
        printf("relative error %.3g, largest error %.3g\n", found->relative_error, found->max_error);
    }
    if (tensor->save)
        printf("wrote %s\n", tensor->save);
}

static void print_summary(struct ttg_session *session, const json_t *result)
{
    const json_t *steps = json_object_get(result, "steps");
    if (ttg_option_is_on(&session->line, "dry_run")) {
        puts("the job is valid; nothing was run");
        return;
    }
    for (size_t i = 0; i < json_array_size(steps); i++)
        print_step(&session->job, i, json_array_get(steps, i));
    const char *timing = ttgrid_result_render(session->run.result, TTGRID_AS_TIMING);
    fputs(timing ? timing : "", stdout);
    for (size_t i = 0; i < session->job.tensor_count; i++)
        print_tensor(&session->job.tensors[i]);
}

static json_t *expectations_json(const struct ttg_job_file *job)
{
    json_t *all = json_object();
    TTG_FOR_EACH_TENSOR (job, tensor) {
        const struct ttg_comparison *found = &tensor->expect.comparison;
        if (tensor->expect.judged) /* json_real() has no NaN, so a figure that is not defined is left out */
            json_object_set_new(all, tensor->node.key,
                                json_pack("{sbso*so*so*}", "ok", !found->miss[0], "pcc", json_real(found->pcc),
                                          "relative_error", json_real(found->relative_error), "max_error",
                                          json_real(found->max_error)));
    }
    return all;
}

static json_t *saved_json(const struct ttg_job_file *job)
{
    json_t *all = json_object();
    TTG_FOR_EACH_TENSOR (job, tensor) {
        /* The end of the real path is what was typed, with any backslashes made slashes. */
        const size_t typed = json_string_length(ttg_member(&tensor->node, "save").json);
        if (tensor->save)
            json_object_set_new(all, tensor->node.key, ttg_json_text(tensor->save + strlen(tensor->save) - typed));
    }
    return all;
}

/* Why --verify compared nothing in a job that succeeded, or NULL. */
static const char *why_unverified(struct ttg_session *session)
{
    if (!session->ran_job || !ttg_option_is_on(&session->line, "verify") || ttg_option_is_on(&session->line, "dry_run"))
        return NULL;
    return session->job.has_op
               ? NULL
               : "the job has no built-in operation; to judge your own kernels, give a tensor an \"expect\"";
}

static json_t *result_json(struct ttg_session *session, const struct ttg_sticky *outcome)
{
    const bool ok = outcome->status == TTGRID_OK;
    json_t *result = ttg_result_json(session->run.result), *expectations = expectations_json(&session->job);
    if (!ok) /* the library's message, with its place in the job */
        json_object_set_new(result, "error", ttg_json_text(outcome->message));
    if (json_object_size(expectations) > 0)
        json_object_set(result, "expectations", expectations);
    json_decref(expectations);
    if (session->ran_job)
        json_object_set_new(result, "saved",
                            ok && !ttg_option_is_on(&session->line, "dry_run") ? saved_json(&session->job)
                                                                               : json_object());
    if (ok && why_unverified(session))
        json_object_set_new(result, "not_verified", json_string(why_unverified(session)));
    json_object_update(result, session->extras);
    return result;
}

void ttg_print_outcome(struct ttg_session *session, const struct ttg_sticky *outcome)
{
    const bool ok = outcome->status == TTGRID_OK, notes = ttg_option_is_on(&session->line, "notes");
    if (!ok)
        ttgrid_result_fail(session->run.result, outcome->status, outcome->message);
    const char *findings =
        ttgrid_result_render(session->run.result, notes ? TTGRID_AS_TEXT_WITH_NOTES : TTGRID_AS_TEXT);
    fflush(stdout);
    fputs(findings ? findings : "", stderr);
    if (!ok)
        fprintf(stderr, "ttgrid-submit: %s\n", outcome->message);
    else if (why_unverified(session))
        fprintf(stderr, "ttgrid-submit: nothing was verified, since %s\n", why_unverified(session));

    json_t *result = session->run.result ? result_json(session, outcome) : NULL;
    if (session->json && result) {
        json_dumpf(result, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else if (session->json) { /* the one result that needs no memory */
        puts("{\"ok\": false, \"steps\": [], \"findings\": [], \"error\": \"out of memory\"}");
    } else if (ok && session->ran_job && !ttg_option_is_on(&session->line, "quiet")) {
        print_summary(session, result);
    }
    json_decref(result);
}
