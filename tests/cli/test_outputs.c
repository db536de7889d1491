/* Output files appear whole, together, and only after success. */
#include "tests/cli/fixtures.h"

#include <sys/stat.h>
#include <unistd.h>

static const char two_saves[] = "{'tensors': {'small': {'shape': [1], 'save': 'small.npy'},"
                                "'x': {'file': 'a.npy', 'save': 'out.npy'}}}";

static void set_up(void)
{
    test_daemon_start(NULL, "1x1");
    write_matrix("a.npy", 256, 256, 1);
    test_write_file("small.npy", "old");
    test_write_file("out.npy", "old");
}
TestSuite(outputs, .init = set_up);

static void assert_untouched(void)
{
    cr_assert_str_eq(test_read_file(test_path("small.npy"), NULL), "old");
    cr_assert_str_eq(test_read_file(test_path("out.npy"), NULL), "old");
    cr_assert_null(strstr(RUN("ls", "-A")->out, ".tmp"), "a temporary file remains");
}

Test(outputs, stay_as_they_were_if_an_expectation_is_missed)
{
    write_matrix("b.npy", 256, 256, 2);
    assert_exits(run_job("{'tensors': {'small': {'shape': [1], 'save': 'small.npy'},"
                         "'x': {'file': 'a.npy', 'save': 'out.npy', 'expect': {'file': 'b.npy'}}}}"),
                 1, "does not meet the expectation");
    assert_untouched();
}

Test(outputs, all_stay_as_they_were_if_one_does_not_fit)
{
    write_job(two_saves);
    struct test_process *process =
        RUN("prlimit", "--fsize=100000", test_build_path("ttgrid-submit"), "run", "job.json", "--json");
    result_of(assert_exits(process, 3, "cannot write out.npy: File too large"));
    assert_untouched();
}

Test(outputs, a_full_disk_is_status_3)
{
    result_of(assert_exits(run_job("{'tensors': {'small': {'shape': [1], 'save': 'small.npy'},"
                                   "'x': {'file': 'a.npy', 'save': '/dev/full'}}}"),
                           3, "No space left on device"));
    assert_untouched();
}

Test(outputs, a_result_that_cannot_be_printed_is_status_3)
{
    assert_exits(RUN("sh", "-c", "\"$0\" status --json >/dev/full", test_build_path("ttgrid-submit")), 3,
                 "cannot write to standard output");
}

Test(outputs, keep_the_permissions_of_the_file_that_they_replace)
{
    struct stat info;
    cr_assert_eq(chmod(test_path("out.npy"), 0640), 0);
    assert_succeeds(run_job(two_saves));
    cr_assert(stat(test_path("out.npy"), &info) == 0 && (info.st_mode & 0777) == 0640 && info.st_size > 3);
}

Test(outputs, are_written_through_a_symbolic_link)
{
    struct stat info;
    cr_assert(unlink(test_path("out.npy")) == 0 && symlink("target.npy", test_path("out.npy")) == 0);
    assert_succeeds(run_job(two_saves));
    cr_assert(lstat(test_path("out.npy"), &info) == 0 && S_ISLNK(info.st_mode));
    cr_assert_eq(read_npy("target.npy")->count, 256 * 256);
}

Test(outputs, may_replace_an_input)
{
    const float *values = write_matrix("a.npy", 32, 32, 3);
    assert_succeeds(run_job("{'tensors': {'x': {'file': 'a.npy', 'save': 'a.npy'}}}"));
    cr_assert_eq(test_relative_error(values, read_values("a.npy", 1024), 1024), 0);
}

Test(outputs, a_trace_may_not_replace_the_job_or_another_output)
{
    write_job(two_saves);
    assert_exits(SUBMIT("run", "job.json", "--trace", "./job.json"), 2, "is the job file");
    assert_exits(SUBMIT("run", "job.json", "--trace", "out.npy"), 2, "is also where tensor \"x\" is saved");
    assert_exits(SUBMIT("run", "job.json", "--trace", "t", "--report", "t"), 2, "name the same file");
    assert_untouched();
}

Test(outputs, are_listed_in_the_result_as_the_job_spells_them)
{
    cr_assert_eq(mkdir(test_path("sub"), 0700), 0);
    test_write_file("sub/job.json", double_quoted("{'tensors': {'x': {'file': '../a.npy', 'save': './x.npy'}}}"));
    json_t *saved = json_at(result_of(assert_succeeds(SUBMIT("run", "sub/job.json", "--json"))), "saved");
    cr_assert_str_eq(json_string_value(json_at(saved, "x")), "./x.npy");
    saved = json_at(result_of(assert_succeeds(SUBMIT("run", "sub/job.json", "--json", "--dry-run"))), "saved");
    cr_assert(json_is_object(saved) && json_object_size(saved) == 0);
}
