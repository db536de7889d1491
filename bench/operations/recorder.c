/* Linked into the daemon, this saves each timed program in the working directory: its calls as N.calls, and as
 * N.kernels the number of its cores and the names of its kernels, one a line. */
#include <stdlib.h>
#include <string.h>

#include "analysis/timing/replay.h"
#include "bench/operations/recording.h"

static void write_kernels(FILE *out, const struct ttg_spool *spool)
{
    const struct ttg_plan *plan = spool->plan;
    uint32_t cores = 0;
    for (uint32_t core = 0; core < plan->chip->cores; core++)
        cores += ttg_core_runs(plan, core);
    fprintf(out, "%u\n", cores);
    for (uint32_t i = 0; i < plan->kernel_count; i++)
        fprintf(out, "%s\n", basename(plan->kernels[i].source));
}

static void save(const struct ttg_spool *spool, unsigned number, const char *suffix,
                 void (*write)(FILE *, const struct ttg_spool *))
{
    char name[32];
    snprintf(name, sizeof name, "%04u.%s", number, suffix);
    FILE *out = fopen(name, "we");
    if (out)
        write(out, spool);
    if (!out || fclose(out) != 0) {
        perror(name);
        exit(3);
    }
}

/* The linker fixes these names. NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(ttg_replay) __real_ttg_replay, __wrap_ttg_replay;

enum ttg_timing_fault __wrap_ttg_replay(const struct ttg_spool *spool, struct ttg_replay_options options,
                                        struct ttg_timeline **timeline)
{
    static unsigned saved;
    save(spool, saved, "calls", recording_write);
    save(spool, saved++, "kernels", write_kernels);
    return __real_ttg_replay(spool, options, timeline);
}
/* NOLINTEND(bugprone-reserved-identifier) */
