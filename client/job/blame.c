#include "client/job/blame.h"

#include <stdio.h>
#include <string.h>

#include "client/job/transfer.h"

void ttg_blame_writer(struct ttg_job_file *job, struct ttg_job_tensor *tensor)
{
    const struct ttg_expectation *expect = &tensor->expect;
    ttg_set_error("tensor \"%s\" does not meet the expectation of %s: %s", tensor->node.key, expect->file,
                  expect->comparison.miss);
    if (expect->wrong_pages == 0 || job->step_count == 0)
        return;
    const char *noun = ttgrid_spec_layout(ttgrid_tensor_spec(tensor->tensor)) == TTGRID_TILE ? "tile" : "page";
    ttg_set_error("%s; %u of %u %ss %s wrong, and the first is %s %u", ttgrid_error(), expect->wrong_pages,
                  ttgrid_tensor_page_count(tensor->tensor), noun, expect->wrong_pages == 1 ? "is" : "are", noun,
                  expect->first_wrong_page);
    struct ttgrid_core core;
    const char *file;
    uint32_t line;
    struct ttg_sticky miss = {0};
    ttg_sticky_note(&miss, TTGRID_FAULT);
    enum ttgrid_status status =
        ttgrid_tensor_page_writer(tensor->tensor, expect->first_wrong_page, &core, &file, &line);
    ttg_sticky_check(&miss);
    if (status != TTGRID_OK)
        return;
    if (file)
        ttg_set_error("%s, which core (%u,%u) wrote at %s:%u", ttgrid_error(), core.x, core.y,
                      strrchr(file, '/') ? strrchr(file, '/') + 1 : file, line);
    else
        ttg_set_error("%s, which no program wrote under --check", ttgrid_error());
}

/* A run with some rounding left out. */
struct attempt {
    const char *unrounded; /* the option's value */
    const char *phrase;
    struct ttgrid_result *result;
    double relative_error;
    enum ttgrid_status status;
};

static bool passes(struct ttg_job_file *job, struct ttg_run *run, struct ttg_job_tensor *tensor, ttg_rerun_fn *rerun,
                   struct attempt *attempt)
{
    const struct ttg_expectation real = tensor->expect;
    attempt->result = ttgrid_result_new();
    attempt->status = attempt->result ? ttgrid_set(job->options, "unrounded", attempt->unrounded) : ttg_no_memory();
    if (attempt->status == TTGRID_OK)
        attempt->status = rerun(job, run, attempt->result);
    bool passed =
        attempt->status == TTGRID_OK && ttg_judge(job, tensor) == TTGRID_OK && !tensor->expect.comparison.miss[0];
    ttgrid_set(job->options, "unrounded", NULL);
    attempt->relative_error = tensor->expect.comparison.relative_error;
    tensor->expect = real;
    return passed;
}

static void report(struct ttgrid_result *result, const struct ttg_job_tensor *tensor, const struct attempt *attempt)
{
    const struct ttgrid_finding *finding;
    bool noted = false;
    for (size_t i = 0; (finding = ttgrid_result_finding_at(attempt->result, i)); i++) {
        if (strcmp(ttgrid_finding_code(finding), "precision-loss") != 0)
            continue;
        char text[TTG_ERROR_MAX];
        snprintf(text, sizeof text,
                 "Tensor %s meets its expectation %s: the relative error falls from %.3g to %.3g. %s", tensor->node.key,
                 attempt->phrase, tensor->expect.comparison.relative_error, attempt->relative_error,
                 ttgrid_finding_message(finding));
        noted |= ttgrid_result_add_note(result, finding, text) == TTGRID_OK;
    }
    if (noted)
        ttg_set_error("%s; it is met %s, so this is precision-loss (see --notes)", ttgrid_error(), attempt->phrase);
}

void ttg_blame_rounding(struct ttg_job_file *job, struct ttg_run *run, struct ttg_job_tensor *tensor,
                        ttg_rerun_fn *rerun)
{
    struct attempt attempts[] = {{.unrounded = "all", .phrase = "in unrounded arithmetic"},
                                 {.unrounded = "fidelity", .phrase = "at full fidelity"},
                                 {.unrounded = "dst", .phrase = "with a 32-bit DST"}};
    enum { ATTEMPTS = sizeof attempts / sizeof attempts[0] };
    struct ttg_sticky miss = {0};
    ttg_sticky_note(&miss, TTGRID_FAULT);
    /* The kernels have printed once already. */
    ttgrid_device_on_output(run->device, NULL, NULL);
    const struct attempt *blamed = passes(job, run, tensor, rerun, attempts) ? attempts : NULL;
    for (size_t i = 1; blamed == attempts && i < ATTEMPTS && attempts[i - 1].status != TTGRID_CANCELLED; i++)
        if (passes(job, run, tensor, rerun, &attempts[i]))
            blamed = &attempts[i];
    /* Whatever went wrong in those runs, the miss is what the job failed of. */
    ttg_sticky_check(&miss);
    if (blamed)
        report(run->result, tensor, blamed);
    for (size_t i = 0; i < ATTEMPTS; i++)
        ttgrid_result_free(attempts[i].result);
}
