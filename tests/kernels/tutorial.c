#include <glob.h>

#include "tests/kernels/helpers.h"

Test(tutorial, every_job_meets_its_expectation_with_no_warning)
{
    glob_t jobs;
    cr_assert_eq(glob(test_source_path("examples/tutorial/*/job.json"), 0, NULL, &jobs), 0);
    cr_assert_eq(jobs.gl_pathc, 4);
    test_daemon_start(NULL, NULL);
    for (size_t i = 0; i < jobs.gl_pathc; i++) {
        struct test_process *run = SUBMIT("run", jobs.gl_pathv[i], "--strict", "--shuffle", "1");
        cr_assert_eq(run->status, 0, "%s: %s", jobs.gl_pathv[i], run->err);
        ASSERT_CONTAINS(run->out, "largest error 0");
    }
    globfree(&jobs);
}
