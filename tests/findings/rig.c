#include "tests/findings/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct ttgrid_range all = {0, 0, 1, 1}, top_row = {0, 0, 1, 0}, bottom_row = {0, 1, 1, 1};

static const char *kernel_path(const char *file)
{
    return test_source_path(test_format("tests/findings/kernels/%s", file));
}

/* The next string literal, and any that continue it. */
static const char *take_string(const char **at)
{
    const char *text = "";
    for (*at = strchr(*at, '"'); **at == '"'; *at += strspn(*at, " \n")) {
        int length = (int)strcspn(*at + 1, "\"");
        text = test_format("%s%.*s", text, length, *at + 1);
        *at += length + 2;
    }
    return text;
}

struct scenario *scenarios_in(const char *file)
{
    struct scenario *first = NULL, **last = &first, *open = test_alloc(sizeof *open);
    const char *at = test_read_file(kernel_path(file), NULL);
    for (uint32_t line = 1, statement = 1; *at; line++, at = strchr(at, '\n') + 1) {
        const char *text = test_format("%.*s", (int)strcspn(at, "\n"), at), *rest = at;
        if (strncmp(text, "SCENARIO(", 9) == 0) {
            open->file = file;
            open->line = line;
            open->name = test_format("%.*s", (int)strcspn(text + 9, ","), text + 9);
            open->verdict = take_string(&rest);
            open->words = take_string(&rest);
        }
        if (strstr(text, "/* blame */"))
            open->blamed = statement;
        if (strstr(text, "/* party */") && open->party_count < sizeof open->parties / sizeof open->parties[0])
            open->parties[open->party_count++] = statement;
        if (!text[0] || text[strlen(text) - 1] != ',')
            statement = line + 1;
        if (open->name && (text[0] == '}' || (open->line == line && strchr(text, '}')))) {
            *last = open;
            last = &open->next;
            open = test_alloc(sizeof *open);
        }
    }
    cr_assert_not_null(first, "%s has no scenario", file);
    return first;
}

struct scenario *scenario_named(const char *file, const char *name)
{
    struct scenario *scenario = scenarios_in(file);
    while (scenario && strcmp(scenario->name, name) != 0)
        scenario = scenario->next;
    cr_assert_not_null(scenario, "%s has no scenario %s", file, name);
    return scenario;
}

bool has_option(const struct scenario *scenario, const char *option)
{
    return strstr(test_format(" %s ", scenario->verdict), test_format(" %s ", option));
}

uint32_t option_value(const struct scenario *scenario, const char *option)
{
    const char *found = strstr(scenario->verdict, test_format(" %s=", option));
    return found ? (uint32_t)strtoul(strchr(found, '=') + 1, NULL, 10) : 0;
}

static struct ttgrid_tensor *make_tensor(struct ttgrid_device *device, const char *name, struct ttgrid_spec *spec)
{
    static struct test_rng rng = {1};
    ASSERT_OK(ttgrid_spec_set_name(spec, name));
    return test_tensor(device, spec, test_values(&rng, ttgrid_spec_volume(spec), 1, 2));
}

static struct ttgrid_spec *tiles(uint32_t pages, enum ttgrid_memory memory)
{
    struct ttgrid_spec *spec = test_spec(DIMS(32 * pages, 32), TTGRID_BFLOAT16);
    ASSERT_OK(ttgrid_spec_set_memory(spec, memory));
    if (memory == TTGRID_HEIGHT_SHARDED)
        ASSERT_OK(ttgrid_spec_set_shard(spec, &all, 1, 32 * SHARD_PAGES, 32, TTGRID_SHARD_ROW_MAJOR));
    return spec;
}

struct rig *rig_for(const struct scenario *scenario)
{
    static struct rig rigs[2];
    bool blackhole = has_option(scenario, "blackhole");
    struct rig *rig = &rigs[blackhole];
    if (rig->device)
        return rig;
    rig->device = test_device(blackhole ? "blackhole" : "wormhole", "2x2");
    struct ttgrid_spec *rows = test_spec(DIMS(ROWS, ROW_BYTES / 2), TTGRID_BFLOAT16);
    ASSERT_OK(ttgrid_spec_set_layout(rows, TTGRID_ROW_MAJOR));
    rig->tensors[COMMON_IN] = make_tensor(rig->device, "in", tiles(TENSOR_PAGES, TTGRID_DRAM));
    rig->tensors[COMMON_OUT] = make_tensor(rig->device, "out", tiles(TENSOR_PAGES, TTGRID_DRAM));
    rig->tensors[COMMON_L1] = make_tensor(rig->device, "l1", tiles(TENSOR_PAGES, TTGRID_L1));
    rig->tensors[COMMON_SHARDS] =
        make_tensor(rig->device, "shards", tiles(CORE_COUNT * SHARD_PAGES, TTGRID_HEIGHT_SHARDED));
    rig->tensors[COMMON_ROWS] = make_tensor(rig->device, "rows", rows);
    return rig;
}

static void add_buffers(struct ttgrid_program *program, const struct rig *rig)
{
    static const struct {
        uint32_t index, pages;
        const struct ttgrid_range *cores;
        bool floats;
    } buffers[] = {
        {CB_A, 4, &all, false},
        {CB_B, 2, &all, false},
        {CB_SCRATCH, 2, &all, false},
        {CB_THREE, 3, &all, false},
        {CB_OUT, 2, &all, false},
        {CB_FLOATS, 1, &all, true},
        {CB_TOP_ROW, 1, &top_row, false},
        {CB_UNEVEN, 1, &top_row, false},
        {CB_UNEVEN, 1, &bottom_row, true},
        {CB_SHARD, SHARD_PAGES, &all, false},
    };
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) {
        uint32_t page = buffers[i].floats ? 2 * PAGE : PAGE;
        ttgrid_program_add_cb(program, buffers[i].cores, 1, buffers[i].pages * page,
                              buffers[i].index == CB_SHARD ? rig->tensors[COMMON_SHARDS] : NULL);
        ASSERT_OK(ttgrid_program_add_cb_format(program, buffers[i].index,
                                               buffers[i].floats ? TTGRID_FLOAT32 : TTGRID_BFLOAT16, page));
    }
    ttgrid_program_add_cb(program, &all, 1, PAGE / 2, NULL);
    ASSERT_OK(ttgrid_program_add_cb_format(program, CB_SHORT, TTGRID_BFLOAT16, PAGE / 2));
    for (uint32_t id = 0; id < 3; id++)
        ASSERT_OK(ttgrid_program_add_semaphore(program, id, &all, 1, 0));
}

static void add_kernel(struct ttgrid_program *program, const struct scenario *scenario, const char *file,
                       enum ttgrid_kernel_type type)
{
    const struct rig *rig = rig_for(scenario);
    struct ttgrid_core origin = ttgrid_device_noc_core(rig->device, (struct ttgrid_core){0, 0});
    uint32_t common[COMMON_ARGS] = {[COMMON_NOC_X] = origin.x,
                                    [COMMON_NOC_Y] = origin.y,
                                    [COMMON_A] = option_value(scenario, "a"),
                                    [COMMON_B] = option_value(scenario, "b"),
                                    [COMMON_EXTRA] = option_value(scenario, "extra"),
                                    [COMMON_WRITTEN] = option_value(scenario, "out"),
                                    [COMMON_ROUNDS] = scenario->rounds};
    for (uint32_t i = 0; i <= COMMON_ROWS; i++)
        common[i] = ttgrid_tensor_address(rig->tensors[i]);
    uint32_t cores = strcmp(scenario->file, "compute.c") == 0 ? 1 : CORE_COUNT;
    const bool one_noc = has_option(scenario, "one_noc");
    struct ttgrid_kernel *kernel =
        ttgrid_program_add_kernel(program, kernel_path(file), one_noc ? TTGRID_DATA_MOVEMENT : type,
                                  cores == 1 ? &(struct ttgrid_range){0} : &all, 1);
    if (one_noc) {
        ASSERT_OK(ttgrid_set(ttgrid_kernel_config(kernel), "processor", type == TTGRID_READER ? "RISCV_1" : "RISCV_0"));
        ASSERT_OK(ttgrid_set_int(ttgrid_kernel_config(kernel), "noc", 0));
    }
    if (has_option(scenario, "dynamic_noc"))
        ASSERT_OK(ttgrid_set(ttgrid_kernel_config(kernel), "noc_mode", "DM_DYNAMIC_NOC"));
    ttgrid_kernel_add_accessor_args(kernel, rig->tensors[COMMON_IN]);
    ttgrid_kernel_add_accessor_args(kernel, rig->tensors[COMMON_L1]);
    ttgrid_kernel_add_accessor_args(kernel, rig->tensors[COMMON_SHARDS]);
    const uint32_t args[] = {
        [ARG_SCENARIO] = scenario->line, [ARG_IS_READER] = type == TTGRID_READER, [ARG_OPTIONAL] = 0};
    for (uint32_t core = 0; core < cores; core++)
        ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){core % 2, core / 2, core % 2, core / 2}, args,
                                       core + 1 < CORE_COUNT ? ARG_OPTIONAL + 1 : ARG_OPTIONAL);
    ASSERT_OK(ttgrid_kernel_add_common_args(kernel, common, COMMON_ARGS));
}

struct ttgrid_result *rig_run(const struct scenario *scenario, struct ttgrid_settings *options)
{
    const struct rig *rig = rig_for(scenario);
    struct ttgrid_program *program = test_program();
    bool computes = strcmp(scenario->file, "compute.c") == 0;
    add_buffers(program, rig);
    add_kernel(program, scenario, computes ? "feeder.c" : scenario->file, TTGRID_READER);
    add_kernel(program, scenario, computes ? "feeder.c" : scenario->file, TTGRID_WRITER);
    if (computes)
        add_kernel(program, scenario, scenario->file, TTGRID_COMPUTE);
    ASSERT_OK(ttgrid_set_bool(options, "strict", has_option(scenario, "strict")));
    if (has_option(scenario, "timeout"))
        ASSERT_OK(ttgrid_set(options, "timeout", "0.3"));
    return test_run(rig->device, program, options);
}

static bool has_site(const struct ttgrid_finding *finding, size_t first, size_t end, const char *file, uint32_t line)
{
    const char *path;
    uint32_t found;
    for (size_t i = first; i < end && ttgrid_finding_site_at(finding, i, &path, &found, NULL); i++)
        if (found == line && strstr(path, file))
            return true;
    return false;
}

/* Returns what is wrong, or NULL. */
static const char *judge(const struct scenario *scenario, struct ttgrid_result *result)
{
    static const char *const levels[] = {
        [TTGRID_NOTE] = "note", [TTGRID_WARNING] = "warning", [TTGRID_ERROR] = "error"};
    const struct ttgrid_finding *first = ttgrid_result_finding_at(result, 0);
    if (ttgrid_result_status(result) != (has_option(scenario, "error") ? TTGRID_FAULT : TTGRID_OK))
        return "the status is wrong";
    if (has_option(scenario, "legal"))
        return NULL;
    if (has_option(scenario, "clean") || has_option(scenario, "silent"))
        return first && (has_option(scenario, "silent") || ttgrid_finding_level(first) != TTGRID_NOTE) ? "a false alarm"
                                                                                                       : NULL;
    if (!first ||
        !has_option(scenario, test_format("%s %s", levels[ttgrid_finding_level(first)], ttgrid_finding_code(first))))
        return "the first finding is another";
    if (scenario->blamed && !has_site(first, 0, 1, scenario->file, scenario->blamed))
        return test_format("line %u is not blamed", scenario->blamed);
    for (uint32_t i = 0; i < scenario->party_count; i++)
        if (!has_site(first, 1, SIZE_MAX, scenario->file, scenario->parties[i]))
            return test_format("line %u is not among the sites", scenario->parties[i]);
    const struct ttgrid_finding *second = ttgrid_result_finding_at(result, 1);
    if (has_option(scenario, "alone") && second && ttgrid_finding_level(second) != TTGRID_NOTE)
        return "it is not alone";
    uint32_t cores = option_value(scenario, "cores");
    if (cores && (!ttgrid_finding_core_at(first, cores - 1, NULL) || ttgrid_finding_core_at(first, cores, NULL)))
        return "the cores are wrong";
    return strstr(ttgrid_finding_message(first), scenario->words) ? NULL : "the message lacks the words";
}

bool expect_verdict(const struct scenario *scenario, struct ttgrid_result *result)
{
    const char *problem = judge(scenario, result);
    cr_expect_null(problem, "%s:%u: %s should be \"%s\", but %s:\n%.1500s", scenario->file, scenario->line,
                   scenario->name, scenario->verdict, problem, ttgrid_result_render(result, TTGRID_AS_TEXT_WITH_NOTES));
    return !problem;
}
