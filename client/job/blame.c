#include "client/job/blame.h"

#include <stdio.h>
#include <string.h>

#include "client/job/transfer.h"

void ttg_blame_writer(struct ttg_job *job, struct ttg_job_tensor *tensor)
{
    const struct ttg_expectation *expect = &tensor->expect;
    struct ttg_problem *problem = job->problem;
    ttg_problem_set(problem, TTGRID_FAULT, "tensor \"%s\" does not meet the expectation of %s: %s", tensor->node.key,
                    expect->file, expect->comparison.miss);
    if (expect->wrong_pages == 0 || job->step_count == 0)
        return;
    const char *noun = ttgrid_spec_layout(ttgrid_tensor_spec(tensor->tensor)) == TTGRID_TILE ? "tile" : "page";
    ttg_problem_set(problem, TTGRID_FAULT, "%s; %u of %u %ss %s wrong, and the first is %s %u", problem->text,
                    expect->wrong_pages, ttgrid_tensor_page_count(tensor->tensor), noun,
                    expect->wrong_pages == 1 ? "is" : "are", noun, expect->first_wrong_page);
    struct ttgrid_core core;
    const char *file;
    uint32_t line;
    if (ttgrid_tensor_page_writer(tensor->tensor, expect->first_wrong_page, &core, &file, &line) != TTGRID_OK)
        return;
    if (file)
        ttg_problem_set(problem, TTGRID_FAULT, "%s, which core (%u,%u) wrote at %s:%u", problem->text, core.x, core.y,
                        strrchr(file, '/') ? strrchr(file, '/') + 1 : file, line);
    else
        ttg_problem_set(problem, TTGRID_FAULT, "%s, which no program wrote under --check", problem->text);
}

/* A run with some rounding left out. */
struct attempt {
    const char *unrounded; /* the option's value */
    const char *phrase;
    struct ttgrid_result *result;
    double relative_error;
};

static bool passes(struct ttg_job *job, struct ttg_run *run, struct ttg_job_tensor *tensor, ttg_rerun_fn *rerun,
                   struct attempt *attempt)
{
    const struct ttg_expectation real = tensor->expect;
    attempt->result = ttgrid_result_new();
    bool passed = attempt->result && ttgrid_set(run->options, "unrounded", attempt->unrounded) == TTGRID_OK &&
                  rerun(job, run, attempt->result) && ttg_judge(job, tensor) && !tensor->expect.comparison.miss[0];
    ttgrid_set(run->options, "unrounded", NULL);
    attempt->relative_error = tensor->expect.comparison.relative_error;
    tensor->expect = real;
    return passed;
}

static void report(struct ttg_problem *problem, struct ttgrid_result *result, const struct ttg_job_tensor *tensor,
                   const struct attempt *attempt)
{
    const struct ttgrid_finding *finding;
    bool noted = false;
    for (size_t i = 0; (finding = ttgrid_result_finding_at(attempt->result, i)); i++) {
        if (strcmp(ttgrid_finding_code(finding), "precision-loss") != 0)
            continue;
        char text[sizeof problem->text];
        snprintf(text, sizeof text,
                 "Tensor %s meets its expectation %s: the relative error falls from %.3g to %.3g. %s", tensor->node.key,
                 attempt->phrase, tensor->expect.comparison.relative_error, attempt->relative_error,
                 ttgrid_finding_message(finding));
        noted |= ttgrid_result_add_note(result, finding, text) == TTGRID_OK;
    }
    if (noted)
        ttg_problem_set(problem, TTGRID_FAULT, "%s; it is met %s, so this is precision-loss (see --notes)",
                        problem->text, attempt->phrase);
}

void ttg_blame_rounding(struct ttg_job *job, struct ttg_run *run, struct ttg_job_tensor *tensor, ttg_rerun_fn *rerun)
{
    struct attempt attempts[] = {{.unrounded = "all", .phrase = "in unrounded arithmetic"},
                                 {.unrounded = "fidelity", .phrase = "at full fidelity"},
                                 {.unrounded = "dst", .phrase = "with a 32-bit DST"}};
    enum { ATTEMPTS = sizeof attempts / sizeof attempts[0] };
    const struct ttg_problem miss = *job->problem;
    /* The kernels have printed once already. */
    ttgrid_device_on_output(run->device, NULL, NULL);
    const struct attempt *blamed = passes(job, run, tensor, rerun, attempts) ? attempts : NULL;
    for (size_t i = 1; blamed == attempts && i < ATTEMPTS && job->problem->status != TTGRID_CANCELLED; i++)
        if (passes(job, run, tensor, rerun, &attempts[i]))
            blamed = &attempts[i];
    /* Whatever went wrong in those runs, the miss is what the job failed of. */
    *job->problem = miss;
    if (blamed)
        report(job->problem, run->result, tensor, blamed);
    for (size_t i = 0; i < ATTEMPTS; i++)
        ttgrid_result_free(attempts[i].result);
}
