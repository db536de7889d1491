/* A test that is skipped says so, in the words that scripts/test looks for. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <criterion/stats.h>
#include <stdio.h>

ReportHook(POST_TEST)(struct criterion_test_stats *stats)
{
    if (stats->test_status == CR_STATUS_SKIPPED)
        printf("left out: %s/%s, since %s\n", stats->test->category, stats->test->name, stats->message);
}
