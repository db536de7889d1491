/* Output files appear whole, together, and only after success. */
#include "tests/cli/fixtures.h"

#include <sys/stat.h>
#include <unistd.h>

static const char two_saves[] = "{'tensors': {'small': {'file': 'one.npy', 'save': 'small.npy'},"
                                "'x': {'file': 'a.npy', 'save': 'out.npy'}}}";

static void set_up(void)
{
    test_daemon_start(NULL, "1x1");
    write_matrix("a.npy", 256, 256, 1);
    write_matrix("one.npy", 1, 1, 1);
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
    assert_exits(run_job("{'tensors': {'small': {'file': 'one.npy', 'save': 'small.npy'},"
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
    result_of(assert_exits(run_job("{'tensors': {'small': {'file': 'one.npy', 'save': 'small.npy'},"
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

Test(outputs, may_update_a_tensors_own_file)
{
    const float *values = write_matrix("a.npy", 32, 32, 3);
    assert_succeeds(run_job("{'tensors': {'x': {'file': 'a.npy', 'save': 'a.npy'}}}"));
    cr_assert_eq(test_relative_error(values, read_values("a.npy", 1024), 1024), 0);
}

Test(outputs, may_not_share_a_file)
{
    write_job(two_saves);
    assert_exits(SUBMIT("run", "job.json", "--trace", "out.npy"), 2, "cannot also be where tensor \"x\" is saved");
    cr_assert_eq(symlink("new", test_path("link")), 0);
    assert_exits(SUBMIT("run", "job.json", "--trace", "./new", "--report", "link"), 2, "is where --trace is written");
    assert_untouched();
}

static void write_job_of_many_files(const char *save)
{
    test_write_file("inner.h", "enum { INNER };\n");
    test_write_file("outer.h", "#include \"inner.h\"\n");
    test_write_file("k.c", "#include \"outer.h\"\nvoid kernel_main(void) {}\n");
    write_matrix("want.npy", 256, 256, 1);
    write_job(test_format("{'tensors': {'y': {'file': 'one.npy', 'save': '%s'},"
                          "'x': {'file': 'a.npy', 'expect': {'file': 'want.npy'}}}, 'steps': [{'program': {'kernels':"
                          "[{'kernel_source': 'k.c', 'core_ranges': [0, 0], 'config': {'type': 'reader'}}]}}]}",
                          save));
}

Test(outputs, may_not_replace_a_file_that_the_job_reads)
{
    static const char *const inputs[][2] = {
        {"job.json", "is the job file"},
        {"a.npy", "is the file of tensor \"x\""},
        {"want.npy", "is what is expected of tensor \"x\""},
        {"k.c", "is a kernel's source"},
        {"inner.h", "is a header of a kernel"},
    };
    for (size_t i = 0; i < sizeof inputs / sizeof inputs[0]; i++) {
        const char *name = inputs[i][0], *soft = test_format("soft%zu", i), *hard = test_format("hard%zu", i);
        write_job_of_many_files(name);
        json_t *result = result_of(assert_exits(SUBMIT("run", "job.json", "--json"), 2, inputs[i][1]));
        cr_assert_eq(json_array_size(json_at(result, "steps")), 0);
        write_job_of_many_files("out.npy");
        cr_assert(symlink(name, test_path(soft)) == 0 && link(test_path(name), test_path(hard)) == 0);
        const char *before = test_read_file(test_path(name), NULL);
        assert_exits(SUBMIT("run", "job.json", "--report", test_path(name)), 2, inputs[i][1]);
        assert_exits(SUBMIT("run", "job.json", "--trace", soft), 2, inputs[i][1]);
        assert_exits(SUBMIT("run", "job.json", "--noc-trace", hard), 2, inputs[i][1]);
        cr_assert_str_eq(test_read_file(test_path(name), NULL), before);
    }
    assert_exits(SUBMIT("softmax", "a.npy", "-o", "a.npy"), 2, "is the file of tensor \"a\"");
    assert_untouched();
}

Test(outputs, need_a_tensor_that_something_wrote)
{
    test_write_file("k.c", "void kernel_main(void) {}\n");
    static const char *const uses[] = {"'expect': {'file': 'one.npy', 'atol': 9}", "'save': 'out.npy'"};
    for (size_t i = 0; i < 2; i++) {
        assert_exits(
            run_job(test_format("{'tensors': {'y': {'shape': [1], %s}}, 'steps': [{'program': {'kernels':"
                                "[{'kernel_source': 'k.c', 'core_ranges': [0, 0], 'config': {'type': 'reader'}}]}}]}",
                                uses[i])),
            1, "nothing has written tensor \"y\"");
        assert_untouched();
    }
    assert_succeeds(SUBMIT("run", "job.json", "--skip-math"));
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
