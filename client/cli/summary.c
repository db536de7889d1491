/* A finished job in words. */
#include "client/cli/session.h"

#include <stdio.h>

static double number(const json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }

static void print_bytes(const char *before, double bytes, const char *after)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof units[0]; unit++)
        bytes /= 1024;
    printf("%s%.4g %s%s", before, bytes, units[unit], after);
}

static void print_step(const struct ttg_job *job, size_t index, const json_t *step)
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

void ttg_print_summary(const struct ttg_session *session, const json_t *result)
{
    const json_t *steps = json_object_get(result, "steps");
    if (session->run.dry) {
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
