/* A shortage is status 3 and a sentence, never a crash or a hang. Each test makes its own, for its own processes. */
#include "tests/robust/faults.h"
#include "tests/robust/observe.h"

#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static void write_matmul_job(unsigned side, const char *memory)
{
    setenv("XDG_RUNTIME_DIR", test_path(""), 1);
    cr_assert_eq(RUN("cp", test_source_path("examples/tutorial/data/x.npy"), "a.npy")->status, 0);
    test_write_file(
        "job.json",
        test_format("{\"tensors\": {\"a\": {\"file\": \"a.npy\"}, \"big\": {\"shape\": [%u, %u], \"mem\": \"%s\"},"
                    "\"c\": {\"save\": \"c.npy\"}}, \"steps\": "
                    "[{\"op\": \"matmul\", \"inputs\": {\"a\": \"a\", \"b\": \"a\"}, \"output\": \"c\"}]}",
                    side, side, memory));
}

static void assert_shortage(const struct test_process *process, const char *text)
{
    cr_assert(process->status == 3 && strcasestr(process->err, text), "expected status 3 and \"%s\", got %d: %s", text,
              process->status, process->err);
}

static void assert_success(const struct test_process *process)
{
    cr_assert_eq(process->status, 0, "status %d: %s", process->status, process->err);
}

/* Runs a shell script in a mount namespace of its own. "$0" in it is ttgrid-submit. */
static struct test_process *with_own_mounts(const char *mounts, const char *script)
{
    if (RUN("unshare", "--map-root-user", "--mount", "sh", "-c", mounts)->status != 0)
        cr_skip_test("this user cannot make a mount namespace");
    return RUN("unshare", "--map-root-user", "--mount", "sh", "-c", test_format("%s && %s", mounts, script),
               test_build_path("ttgrid-submit"));
}

Test(shortage, a_small_dev_shm_is_no_obstacle)
{
    write_matmul_job(8192, "DRAM"); /* 128 MiB */
    assert_success(
        with_own_mounts("mount -t tmpfs -o size=64m tmpfs /dev/shm", "\"$0\" run job.json --device-grid 2x2"));
    assert_success(with_own_mounts("mount -t tmpfs -o ro tmpfs /dev/shm", "\"$0\" run job.json --device-grid 2x2"));
}

static void leave_room_in_dev_shm(unsigned long long bytes)
{
    struct statvfs space;
    cr_assert_eq(statvfs("/dev/shm", &space), 0);
    const char *size = test_format("size=%llu", (space.f_blocks - space.f_bfree) * space.f_frsize + bytes);
    cr_assert_eq(mount(NULL, "/dev/shm", NULL, MS_REMOUNT, size), 0);
}

/* Nothing reserves the marks that a kernel sends to a defined tensor, or the L1 above its CBs. The daemon touches the
 * first, and a worker the second. */
Test(shortage, of_dev_shm_during_a_run_ends_only_that_run)
{
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
        cr_skip_test("this user cannot make a mount namespace");
    cr_assert_eq(mount("tmpfs", "/dev/shm", "tmpfs", 0, "size=4096g"), 0);
    struct ttgrid_device *device = test_device(NULL, "2x1");
    const struct ttgrid_tensor *tensor =
        test_tensor(device, test_spec(DIMS(512, 512), TTGRID_BFLOAT16), test_alloc(512 * 512 * sizeof(float)));
    for (uint32_t by_worker = 0; by_worker < 2; by_worker++) {
        struct ttgrid_program *program = test_program();
        struct ttgrid_kernel *kernel =
            test_kernel(program, "k.c", TTGRID_WRITER, CORES(0, 0, 0, 0),
                        "#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void) {\n"
                        "const struct TensorAccessor out = TensorAccessor(0, get_common_arg_val(0), 2048);\n"
                        "for (uint32_t page = 0; page < 256; page++)\n"
                        "    if (get_common_arg_val(1)) *(volatile char *)l1_pointer(0x40000 + 4096 * page) = 1;\n"
                        "    else noc_async_write_page(page, &out, get_write_ptr(0));\n"
                        "noc_async_write_barrier(); }");
        ttgrid_kernel_add_accessor_args(kernel, tensor);
        ttgrid_kernel_add_common_args(kernel, ARGS(ttgrid_tensor_address(tensor), by_worker));
        ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 2048, NULL);
        ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
        leave_room_in_dev_shm(256 << 10);
        ASSERT_FAILS(ttgrid_program_run(device, program, OPTIONS(NULL), NULL), TTGRID_UNAVAILABLE,
                     "shared memory during the run");
        leave_room_in_dev_shm(1ULL << 42);
        assert_sound(device);
    }
}

Test(shortage, a_full_disk_leaves_the_old_output)
{
    write_matmul_job(32, "DRAM");
    struct test_process *process = with_own_mounts(
        "mkdir -p small && mount -t tmpfs -o size=16k tmpfs small",
        "cd small && cp ../job.json . && ln -s ../a.npy . && echo old >c.npy && \"$0\" run job.json --device-grid 1x1;"
        "status=$?; cat c.npy; ls -A; exit $status");
    assert_shortage(process, "No space left on device");
    cr_assert_str_eq(process->out, "old\na.npy\nc.npy\njob.json\n");
}

Test(shortage, a_full_cache_is_not_the_kernels_fault)
{
    setenv("XDG_RUNTIME_DIR", test_path(""), 1);
    write_fault_job(FAULT_HANG);
    for (unsigned kib = 4; kib <= 16; kib += 12)
        assert_shortage(with_own_mounts(test_format("mkdir -p cache && mount -t tmpfs -o size=%uk tmpfs cache", kib),
                                        "TTGRID_CACHE=$PWD/cache \"$0\" run fault.json --device-grid 1x1"),
                        "space");
}

Test(shortage, a_read_only_cache_is_a_message_if_it_was_named_and_else_avoided)
{
    setenv("XDG_RUNTIME_DIR", test_path(""), 1);
    test_write_file("k.c", "#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void) {}\n");
    const char *mounts = "mkdir -p cache && mount -t tmpfs -o ro tmpfs cache",
               *compile = "\"$0\" compile k.c --as reader --device-grid 1x1";
    assert_shortage(with_own_mounts(mounts, test_format("TTGRID_CACHE=$PWD/cache %s", compile)), "Read-only");
    assert_success(with_own_mounts(mounts, test_format("XDG_CACHE_HOME=$PWD/cache TMPDIR=$PWD %s", compile)));
}

Test(shortage, no_compiler_stops_only_the_users_kernels)
{
    const char *path = test_format("%s", getenv("PATH"));
    setenv("PATH", test_path(""), 1);
    struct ttgrid_device *device = test_device(NULL, "2x1");
    setenv("PATH", path, 1);
    write_fault_job(FAULT_HANG);
    assert_shortage(SUBMIT("run", "fault.json"), "install gcc");
    assert_sound(device);
}

/* Raises one limit step by step, from where nothing can start to where the job runs. */
static void assert_every_limit_is_survived(const char *resource, unsigned long first, double factor, const char *cause)
{
    write_matmul_job(1024, "DRAM");
    bool named_cause = false;
    for (unsigned long limit = first;; limit = (unsigned long)((double)limit * factor) + 1) {
        struct test_process *process = RUN("prlimit", test_format("--%s=%lu", resource, limit),
                                           test_build_path("ttgrid-submit"), "run", "job.json", "--device-grid", "2x2");
        if (process->status == 0)
            break;
        cr_assert(process->status == 3 && strchr(process->err, '\n') == strrchr(process->err, '\n'),
                  "with %s=%lu, status %d: %s", resource, limit, process->status, process->err);
        cr_assert_lt(limit, 1UL << 42, "the job never runs: %s", process->err);
        named_cause |= strcasestr(process->err, cause) != NULL;
    }
    cr_assert(named_cause, "no message said \"%s\"", cause);
}

Test(shortage, of_descriptors) { assert_every_limit_is_survived("nofile", 5, 1, "open files"); }
Test(shortage, of_file_size) { assert_every_limit_is_survived("fsize", 4096, 16, "large"); }

Test(shortage, of_memory)
{
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("the sanitizer itself needs terabytes of addresses");
#endif
    assert_every_limit_is_survived("as", 16 << 20, 2, "memory");
    assert_every_limit_is_survived("data", 1 << 20, 1.5, "memory");
}

/* Root is exempt from the limit on processes, so the job runs as a user that has no others, from a copy that it can
 * read. */
Test(shortage, of_processes)
{
    const char *user = test_format("%d", 100000 + getpid());
    if (RUN("setpriv", "--reuid", user, "true")->status != 0)
        cr_skip_test("only root can become another user");
    write_matmul_job(32, "DRAM");
    const char *copy = "here=$PWD && cd \"$0\" && cp -L --parents ttgrid ttgrid-submit libttgrid.so.0 core/ttgrid-core "
                       "kernels/matmul*.so \"$here\" && chmod -R a+rwX \"$here\"";
    assert_success(RUN("sh", "-c", copy, test_build_path("")));
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* the leak check needs a thread */
    unsigned limit = 1;
    for (;; limit++) {
        struct test_process *process = RUN("setpriv", "--reuid", user, "prlimit", test_format("--nproc=%u", limit),
                                           "./ttgrid-submit", "run", "job.json", "--device-grid", "2x1");
        if (process->status == 0)
            break;
        cr_assert(process->status == 3 && limit < 64, "with nproc=%u, status %d: %s", limit, process->status,
                  process->err);
    }
    cr_assert_gt(limit, 8, "two workers alone have eight threads");
}

Test(shortage, of_descriptors_in_a_running_daemon_passes)
{
    const struct test_daemon *server = test_daemon_start(NULL, "2x1");
    struct ttgrid_device *device = test_connect(server);
    assert_sound(device);
    struct rlimit usual;
    cr_assert_eq(prlimit(server->process->pid, RLIMIT_NOFILE, NULL, &usual), 0);
    cr_assert_eq(prlimit(server->process->pid, RLIMIT_NOFILE, &(struct rlimit){3, usual.rlim_max}, NULL), 0);

    /* With no descriptor to spare, a worker cannot be replaced and a client cannot be let in. */
    kill(children_of(server->process->pid).pids[0], SIGKILL);
    AWAIT(daemon_figure(device, "workers") == 1);
    cr_assert_not_null(run_sound_job(device, 1));

    cr_assert_eq(prlimit(server->process->pid, RLIMIT_NOFILE, &usual, NULL), 0);
    assert_sound(device);
    assert_sound(test_connect(server));
}

Test(shortage, of_vector_instructions_changes_no_bit)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    const struct ttgrid_tensor *a =
        test_tensor(device, test_spec(DIMS(64, 64), TTGRID_BFLOAT16), test_values(&(struct test_rng){1}, 4096, -1, 1));
    struct ttgrid_call *call = ttgrid_call_new("matmul");
    ttgrid_call_set_input(call, "a", a);
    ttgrid_call_set_input(call, "b", a);
    struct ttgrid_tensor *usual, *limited;
    ASSERT_OK(ttgrid_call_run(device, call, NULL, NULL, &usual));
    for (size_t i = 0; i < 2; i++) {
        ASSERT_OK(
            ttgrid_call_run(device, call, OPTIONS(i ? "without_avx512" : "portable_math", "true"), NULL, &limited));
        cr_assert_arr_eq(test_read(usual), test_read(limited), 4096 * sizeof(float));
        ttgrid_tensor_free(limited);
    }
    ttgrid_tensor_free(usual);
    ttgrid_call_free(call);
}
