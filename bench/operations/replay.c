/* replay [CONSTANT=VALUE]... RECORDING...: a line of JSON for each recording, with its estimate under those constants
 * and the cycles of its critical path by activity. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/timing/replay.h"
#include "bench/operations/recording.h"

#define CONSTANT(name)                                                                                                 \
    {                                                                                                                  \
#name, offsetof(struct ttg_timing, name), sizeof ttg_wormhole_timing.name == sizeof(uint32_t)                  \
    }

/* Those that the measurements of matmuls and transfers leave open. */
static const struct constant {
    const char *name;
    size_t offset;
    bool whole;
} constants[] = {
    CONSTANT(kernel_start),
    CONSTANT(call),
    CONSTANT(block),
    CONSTANT(l1_load),
    CONSTANT(l1_store),
    CONSTANT(init),
    CONSTANT(dram_partial_write),
    {0},
};

static bool set_constant(struct ttg_timing *timing, const char *setting)
{
    const size_t length = strcspn(setting, "=");
    char *end;
    const double value = strtod(setting + length + 1, &end);
    const struct constant *constant = constants;
    while (constant->name && (strlen(constant->name) != length || strncmp(constant->name, setting, length) != 0))
        constant++;
    if (!constant->name || *end || !(value >= 0 && value < 1e6)) {
        fprintf(stderr, "replay: \"%s\" gives no known constant a number of cycles\n", setting);
        return false;
    }
    void *field = (char *)timing + constant->offset;
    if (constant->whole)
        *(uint32_t *)field = (uint32_t)(value + 0.5);
    else
        *(double *)field = value;
    return true;
}

static void print_estimate(const struct ttg_timeline *timeline)
{
    uint64_t critical[TTG_ACTIVITIES] = {0};
    for (size_t i = 0; i < timeline->critical_step_count; i++) {
        const struct ttg_critical_step *step = &timeline->critical_path[i];
        critical[step->activity] += step->end - step->start;
    }
    printf("{\"ns\":%.1f,\"critical\":{", 1e3 * timeline->microseconds);
    for (uint32_t i = 0; i < TTG_ACTIVITIES; i++)
        printf("%s\"%s\":%" PRIu64, i ? "," : "", ttg_activities[i].key, critical[i]);
    puts("}}");
}

static bool estimate(struct recording *recording, char *const *settings, int count)
{
    struct ttg_arch arch = *recording->chip.arch;
    struct ttg_timing timing = *arch.timing;
    for (int i = 0; i < count; i++)
        if (!set_constant(&timing, settings[i]))
            return false;
    const struct ttg_arch *own = recording->chip.arch;
    arch.timing = &timing;
    recording->chip.arch = &arch;
    struct ttg_timeline *timeline = NULL;
    const bool replayed = ttg_replay(recording->spool, (struct ttg_replay_options){0}, &timeline) == TTG_TIMING_OK;
    recording->chip.arch = own;
    if (replayed)
        print_estimate(timeline);
    else
        fputs("replay: memory is short\n", stderr);
    ttg_timeline_free(timeline);
    return replayed;
}

static bool replay(const char *path, char *const *settings, int count)
{
    static struct recording recording;
    FILE *in = fopen(path, "re");
    if (!in) {
        perror(path);
        return false;
    }
    const bool read = recording_read(in, &recording);
    fclose(in);
    if (!read)
        fprintf(stderr, "replay: %s is no recording of this build\n", path);
    const bool done = read && estimate(&recording, settings, count);
    ttg_spool_free(recording.spool);
    return done;
}

int main(int argc, char **argv)
{
    int settings = 0;
    while (1 + settings < argc && strchr(argv[1 + settings], '=') && !strchr(argv[1 + settings], '/'))
        settings++;
    for (int i = 1 + settings; i < argc; i++)
        if (!replay(argv[i], argv + 1, settings))
            return 2;
    return 0;
}
