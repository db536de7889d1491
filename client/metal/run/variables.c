#include "client/metal/run/variables.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/lib/settings.h"
#include "client/metal/run/environment.h"

struct variable {
    const char *name, *value; /* NULL unsets it */
    bool yields;              /* to the user's own value */
};

static enum ttgrid_status set_all(const struct variable *variables, size_t count)
{
    for (const struct variable *next = variables; next < variables + count; next++)
        if ((next->value ? setenv(next->name, next->value, !next->yields) : unsetenv(next->name)) < 0)
            return ttg_no_memory();
    return TTGRID_OK;
}

/* These make tt-metal talk to firmware that ttgrid does not have. */
static void unset_card_tools(void)
{
    static const char *const tools[][2] = {
        {"TT_METAL_WATCHER", "ttgrid makes its own checks"},
        {"TT_METAL_DPRINT_CORES", "every core's DPRINT is printed"},
        {"TT_METAL_DPRINT", NULL},
        {"TT_METAL_DEVICE_PROFILER", "--time estimates device time"},
    };
    for (size_t i = 0; i < sizeof tools / sizeof *tools; i++) {
        const char *prefix = tools[i][0];
        if (tools[i][1] && getenv(prefix))
            fprintf(stderr, "ttgrid-run: %s is ignored; %s\n", prefix, tools[i][1]);
        for (char **entry = environ; *entry;) {
            char name[256];
            snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
            const bool matches = strncmp(name, prefix, strlen(prefix)) == 0 && getenv(name) && unsetenv(name) == 0;
            entry = matches ? environ : entry + 1;
        }
    }
}

/* After the user's own, since a sanitizer's runtime must come first. */
static enum ttgrid_status preload(const char *library)
{
    const char *others = getenv("LD_PRELOAD");
    char *all;
    if (asprintf(&all, "%s%s%s", others ? others : "", others && others[0] ? ":" : "", library) < 0)
        return ttg_no_memory();
    enum ttgrid_status status = set_all(&(struct variable){.name = "LD_PRELOAD", .value = all}, 1);
    free(all);
    return status;
}

enum ttgrid_status ttg_set_metal_variables(const struct ttg_overlay *overlay, const struct ttg_board *board,
                                           struct ttg_xy grid)
{
    unset_card_tools();
    char last_core[24];
    snprintf(last_core, sizeof last_core, "%u,%u", grid.x - 1, grid.y - 1);
    const struct variable variables[] = {
        {"TT_METAL_SIMULATOR", overlay->device_library, false},
        {"TT_METAL_SLOW_DISPATCH_MODE", "1", false},
        {"TT_METAL_RUNTIME_ROOT", overlay->root, false},
        {"TT_METAL_CACHE", overlay->builds, false},
        {"ARCH_NAME", board->metal_arch, false},
        /* Otherwise tt-metal writes to the working directory and to /dev/shm, and listens on a port. */
        {"TT_METAL_LOGS_PATH", overlay->logs, true},
        {"TT_METAL_SHM_TRACKING_DISABLED", "1", true},
        {"OMPI_MCA_btl", "self", true},
        {"TT_METAL_INSPECTOR_RPC", "0", true},
        /* In slow dispatch it logs two lines for each core of each launch. */
        {"TT_LOGGER_LEVEL", getenv("TT_METAL_LOGGER_LEVEL") ? getenv("TT_METAL_LOGGER_LEVEL") : "warn", true},
        /* These would lead it to another compiler, another cache or another device. */
        {.name = "TT_METAL_CCACHE_KERNEL_SUPPORT"},
        {.name = "TT_METAL_JIT_SERVER_ENABLE"},
        {.name = "TT_METAL_JIT_SERVER_ENDPOINT"},
        {.name = "TT_METAL_JIT_SERVER_ENDPOINTS"},
        {.name = "TT_METAL_EMULE_MODE"},
        {.name = "TT_METAL_MOCK_CLUSTER_DESC_PATH"},
        {.name = "TT_METAL_VISIBLE_DEVICES"},
        {.name = "TT_VISIBLE_DEVICES"},
    };
    enum ttgrid_status status = set_all(variables, sizeof variables / sizeof *variables);
    if (status == TTGRID_OK && (grid.x != board->grid.x || grid.y != board->grid.y))
        status = set_all(&(struct variable){"TT_METAL_CORE_GRID_OVERRIDE_TODEPRECATE", last_core, false}, 1);
    return status == TTGRID_OK && overlay->observer[0] ? preload(overlay->observer) : status;
}

static enum ttgrid_status set_option(struct ttg_command_line *line, const struct ttgrid_settings *options,
                                     const struct ttgrid_field *field)
{
    char name[128];
    snprintf(name, sizeof name, TTG_RUN_OPTION "%s", field->name);
    struct variable variable = {.name = name};
    json_t *typed = NULL;
    if (!ttg_setting(options, field->name))
        variable.value = NULL;
    else if (field->type == TTGRID_BOOL)
        variable.value = ttg_setting_bool(options, field->name, false) ? "true" : "false";
    else if (field->type == TTGRID_TEXT || field->type == TTGRID_CHOICE)
        variable.value = ttg_setting_text(options, field->name, NULL);
    else if (!(variable.value = json_string_value(typed = ttg_option_json(ttg_find_option(line, field->name)))))
        return ttg_no_memory();
    enum ttgrid_status status = set_all(&variable, 1);
    json_decref(typed);
    return status;
}

enum ttgrid_status ttg_set_launcher_variables(struct ttg_command_line *line, const struct ttgrid_settings *options,
                                              const struct ttg_metal_tree *tree, bool guessed, const char *channel)
{
    char saved[PATH_MAX];
    const char *save_failed = ttg_option_text(line, "save-failed");
    const struct variable variables[] = {
        {"TT_METAL_HOME", tree->path, false},
        {TTG_RUN_TREE, tree->path, false},
        {TTG_RUN_RELEASE, tree->release, false},
        {TTG_RUN_RECORD, tree->record[0] ? tree->record : NULL, false},
        {TTG_RUN_GUESSED, guessed ? "1" : NULL, false},
        {TTG_RUN_NOTES, ttg_option_is_on(line, "notes") ? "1" : NULL, false},
        {TTG_RUN_OPS_CSV, ttg_option_text(line, "ops-csv") ? "1" : NULL, false},
        {TTG_RUN_SAVE_FAILED, save_failed ? ttg_absolute(saved, save_failed) : NULL, false},
        {TTG_RUN_CHANNEL, channel, false},
    };
    enum ttgrid_status status = set_all(variables, sizeof variables / sizeof *variables);
    const struct ttgrid_field *field;
    for (size_t i = 0; status == TTGRID_OK && (field = ttgrid_settings_field_at(options, i)); i++)
        status = set_option(line, options, field);
    return status;
}
