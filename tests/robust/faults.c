#include "tests/robust/faults.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 64, COUNT = SIDE * SIDE };

#define BRIEFLY "0.2"

const struct fault faults[FAULT_KINDS] = {
    [FAULT_WILD_POINTER] = {"wild pointer", "kernel-crash", NULL,
                            "*(volatile int *)(uintptr_t)(0x7000000 + seed % 4096 * 4) = 1;"},
    [FAULT_STACK_OVERFLOW] = {"stack overflow", "kernel-crash", NULL, "descend(0);"},
    [FAULT_TRAP] = {"trap", "kernel-crash", NULL, "if (zero == 0) __builtin_trap();"},
    [FAULT_EXIT] = {"exit", "kernel-crash", NULL, "exit(0);"},
    [FAULT_QUICK_EXIT] = {"_exit", "kernel-crash", NULL, "_exit(0);"},
    [FAULT_ABORT] = {"abort", "kernel-crash", NULL, "abort();"},
    [FAULT_ASSERT] = {"assertion", "kernel-assert", NULL, "ASSERT(zero);"},
    [FAULT_HANG] = {"hang", "cb-starved", NULL, "cb_wait_front(0, 1);"},
    [FAULT_SPIN] = {"spin", "timeout", BRIEFLY, "for (;;) {}"},
    [FAULT_DEAF] = {"sleep with signals blocked", "timeout", BRIEFLY, "block_signals(); for (;;) pause();"},
    [FAULT_SLEEP] = {"sleep", "timeout", BRIEFLY, "for (;;) pause();"},
    [FAULT_PRINT_FLOOD] = {"print flood", "timeout", "0.1", "for (;;) DPRINTF(\"%2000u\\n\", seed);"},
    [FAULT_NOC_FLOOD] = {"NoC flood", "timeout", "0.1",
                         "for (;;) noc_async_read(get_local_noc_addr(MEM_ZEROS_BASE), get_write_ptr(0), 512);"},
    [FAULT_WORKER_KILLED] = {"worker killed", "worker-lost", NULL, "kill(getpid(), SIGKILL);"},
    [FAULT_WORKER_STOPPED] = {"worker stopped", "worker-lost", NULL, "kill(getpid(), SIGSTOP); for (;;) pause();"},
    [FAULT_L1_SCRIBBLE] = {"L1 scribble", NULL, BRIEFLY, "scribble(0x10000, 1464 << 10, seed); cb_wait_front(0, 1);"},
    [FAULT_CONTROL_SCRIBBLE] = {"control block scribble", NULL, BRIEFLY,
                                "scribble_on_control(seed); if (seed & 8) cb_wait_front(0, 1);"},
};

/* By its seed, a scribble writes zeros, ones, noise or small numbers, over every word or over one in 37. */
static const char prelude[] =
    "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
    "#include \"ttgrid/dataflow.h\"\n"
    "static volatile uint32_t zero, sink;\n"
    "static uint32_t descend(uint32_t n) { volatile uint32_t pad[64] = {n}; return zero ? 0 : descend(n + 1) + pad[0]; "
    "}\n"
    "static void block_signals(void) { sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0); }\n"
    "__attribute__((no_sanitize_thread)) static void scribble(uintptr_t from, uintptr_t to, uint32_t seed) {\n"
    "    uint32_t noise = seed, step = seed & 4 ? 4 * 37 : 4;\n"
    "    for (uintptr_t at = from + seed / 16 * 4 % step; at < to; at += step) {\n"
    "        noise = noise * 1664525 + 1013904223;\n"
    "        *(volatile uint32_t *)at = (uint32_t[]){0, ~0u, noise, noise >> 29}[seed % 4];\n"
    "    }\n"
    "}\n"
    "static void scribble_on_control(uint32_t seed) {\n"
    "    FILE *maps = fopen(\"/proc/self/maps\", \"r\");\n"
    "    unsigned long from[16], to[16], count = 0;\n"
    "    char mode[5];\n"
    "    while (count < 16 && fscanf(maps, \"%lx-%lx %4s%*[^\\n]\", &from[count], &to[count], mode) == 3)\n"
    "        count += mode[1] == 'w' && mode[3] == 's' && from[count] >> 32;\n"
    "    fclose(maps);\n"
    "    while (count--) scribble(from[count], to[count], seed);\n"
    "}\n"
    "void kernel_main(void) {\n"
    "    uint32_t kind = get_common_arg_val(0), seed = get_common_arg_val(1);\n"
    "    if (get_absolute_logical_x() == 1) return noc_semaphore_wait(l1_pointer(get_semaphore(0)), 1);\n"
    "    DPRINTF(\"started\\n\");\n";

const char *fault_kernel_text(void)
{
    static char text[8192];
    int used = snprintf(text, sizeof text, "%s#line %u\n", prelude, fault_line(0));
    for (unsigned kind = 0; kind < FAULT_KINDS; kind++)
        used +=
            snprintf(text + used, sizeof text - (size_t)used, "if (kind == %u) { %s }\n", kind, faults[kind].source);
    snprintf(text + used, sizeof text - (size_t)used, "}\n");
    return text;
}

enum ttgrid_status run_fault(struct ttgrid_device *device, enum fault_kind kind, uint32_t seed,
                             struct ttgrid_result *result)
{
    struct ttgrid_program *program = ttgrid_program_new();
    struct ttgrid_kernel *kernel = ttgrid_program_add_kernel(program, "fault.c", TTGRID_READER, CORES(0, 0, 1, 0));
    ttgrid_kernel_set_text(kernel, fault_kernel_text());
    ttgrid_kernel_add_common_args(kernel, ARGS(kind, seed));
    ttgrid_program_add_cb(program, CORES(0, 0, 1, 0), 2048, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
    ttgrid_program_add_semaphore(program, 0, CORES(0, 0, 1, 0), 0);

    struct ttgrid_settings *options = ttgrid_options_new();
    ttgrid_set(options, "timeout", faults[kind].timeout ? faults[kind].timeout : "60");
    ttgrid_set_bool(options, "check", seed & 16);
    ttgrid_set_bool(options, "trace", seed & 32);
    enum ttgrid_status status = ttgrid_program_run(device, program, options, result);
    ttgrid_options_free(options);
    ttgrid_program_free(program);
    return status;
}

const char *first_error(const struct ttgrid_result *result)
{
    const struct ttgrid_finding *finding;
    for (size_t i = 0; (finding = ttgrid_result_finding_at(result, i)); i++)
        if (ttgrid_finding_level(finding) == TTGRID_ERROR)
            return ttgrid_finding_code(finding);
    return "";
}

void write_fault_job(enum fault_kind kind)
{
    test_write_file("fault.c", fault_kernel_text());
    test_write_file(
        "fault.json",
        test_format(
            "{\"steps\": [{\"program\": {\"kernels\": [{\"kernel_source\": \"fault.c\", "
            "\"core_ranges\": [0, 0], \"config\": {\"type\": \"reader\"}, \"common_runtime_args\": [%u, 0]}]}}]}",
            kind));
}

/* -1, 0 and 1, so that bfloat16 holds every sum of SIDE products. */
static void draw(uint32_t seed, float values[COUNT])
{
    struct test_rng rng = {seed};
    for (size_t i = 0; i < COUNT; i++)
        values[i] = (float)test_between(&rng, 0, 2) - 1;
}

struct ttgrid_tensor *seeded_tensor(struct ttgrid_device *device, enum ttgrid_memory memory, uint32_t seed)
{
    float values[COUNT];
    draw(seed, values);
    struct ttgrid_spec *spec = ttgrid_spec_new();
    ttgrid_spec_set_shape(spec, DIMS(SIDE, SIDE));
    ttgrid_spec_set_memory(spec, memory);
    struct ttgrid_tensor *tensor = NULL;
    if (ttgrid_tensor_new(device, spec, &tensor) != TTGRID_OK ||
        ttgrid_tensor_write(tensor, values, COUNT) != TTGRID_OK) {
        ttgrid_tensor_free(tensor);
        tensor = NULL;
    }
    ttgrid_spec_free(spec);
    return tensor;
}

static bool holds(const struct ttgrid_tensor *tensor, const float want[COUNT])
{
    float got[COUNT];
    bool same = ttgrid_tensor_read(tensor, got, COUNT) == TTGRID_OK;
    for (size_t i = 0; same && i < COUNT; i++)
        same = got[i] == want[i];
    return same;
}

bool holds_seeded_values(const struct ttgrid_tensor *tensor, uint32_t seed)
{
    float want[COUNT];
    draw(seed, want);
    return holds(tensor, want);
}

const char *run_sound_job(struct ttgrid_device *device, uint32_t seed)
{
    float left[COUNT], right[COUNT], want[COUNT] = {0};
    draw(seed, left);
    draw(~seed, right);
    for (size_t i = 0; i < COUNT; i++)
        for (size_t k = 0; k < SIDE; k++)
            want[i] += left[i / SIDE * SIDE + k] * right[k * SIDE + i % SIDE];

    struct ttgrid_tensor *a = seeded_tensor(device, TTGRID_DRAM, seed),
                         *b = a ? seeded_tensor(device, TTGRID_L1, ~seed) : NULL;
    struct ttgrid_tensor *product = NULL;
    static char problem[1024];
    bool ran = b && ttgrid_matmul(device, a, b, NULL, &product) == TTGRID_OK,
         right_values = ran && holds(product, want);
    snprintf(problem, sizeof problem, "%s", ran ? "the product is wrong" : ttgrid_error());
    ttgrid_tensor_free(product);
    ttgrid_tensor_free(b);
    ttgrid_tensor_free(a);
    return right_values ? NULL : problem;
}
