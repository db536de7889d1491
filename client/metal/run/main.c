/* ttgrid-run: runs a command so that the tt-metal inside it opens ttgrid as its device. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/cli/library_options.h"
#include "client/lib/run_options.h"
#include "client/metal/run/backlog.h"
#include "client/metal/run/choice.h"
#include "client/metal/run/ops_csv.h"
#include "client/metal/run/python.h"
#include "client/metal/run/supervisor.h"
#include "client/metal/run/tally.h"
#include "client/metal/run/variables.h"
#include "plan/codes.h"

enum { NOT_FOUND = 127 };

struct launcher {
    struct ttg_command_line line;
    struct ttgrid_settings *options;
    struct ttg_claims claims;
    const struct ttg_arch *arch;
    struct ttg_xy grid;
    const struct ttg_board *board;
    struct ttg_inbox inbox;
};

static void declare_options(struct launcher *launcher)
{
    /* With the help that differs from ttgrid-submit's. */
    static const char *const shared[][2] = {
        {"arch", "the chip (wormhole)"},
        {"device_grid", "the cores that tt-metal may use (8x8, or 13x10 on blackhole)"},
        {"check", "look for races and undefined values (in the programs that have a kernel of yours)"},
        {"check_finite", "name the first operation whose inputs are finite and whose output is not (off)"},
        {"math"},
        {"portable_math"},
        {"without_avx512"},
        {"shuffle"},
        {"strict"},
        {"suppress"},
        {"timeout"},
        {"debug_core"},
        {"socket", "the socket of a running daemon (each process starts its own)"},
        {"time", "estimate the device time of each kind of operation (off)"},
        {"trace"},
        {"report"},
    };
    struct ttg_command_line *line = &launcher->line;
    line->wraps_command = true;
    line->heading = "Options";
    ttg_add_option(line, "tt-metal", "DIR",
                   "the tree ($TT_METAL_RUNTIME_ROOT, $TT_METAL_HOME, or the package ttnn of the command's Python)");
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++) {
        ttg_add_library_option(line, ttgrid_settings_field(launcher->options, shared[i][0]));
        if (shared[i][1])
            ttg_find_option(line, shared[i][0])->help = shared[i][1];
    }
    ttg_add_option(line, "notes", NULL, "print findings of the level \"note\" too");
    ttg_add_option(line, "save-failed", "DIR", "save each program that fails as a job, for \"ttgrid-submit run\"");
    ttg_add_option(line, "ops-csv", "FILE.csv", "write a row for each operation, for tt-perf-report; implies --time");
    ttg_add_option(line, "help", NULL, "print this help")->letter = 'h';
    ttg_add_option(line, "version", NULL, "print the version");
}

static void print_help(const struct ttg_command_line *line)
{
    puts("Usage: ttgrid-run [OPTION]... COMMAND [ARGUMENT]...\n\n"
         "Runs a command so that the real tt-metal inside it opens ttgrid as device 0:\n"
         "  ttgrid-run pytest tests/test_my_op.py");
    ttg_print_options(line);
    puts("\nExit status: the command's; before it starts, 2 bad usage or input, 3 the host failed, 127 no such "
         "command.");
}

/* For the shells' completion scripts: "__complete WORD..." prints the words that may come next or, if the command has
 * begun, the place of its name, counted from 1. */
static void complete(struct ttg_command_line *line, char **words)
{
    ttg_parse_options(line, words);
    if (line->command) {
        printf("%td\n", line->command - words + 1);
        return;
    }
    const char *previous = "";
    for (char **word = words; *word; word++)
        previous = *word;
    for (size_t i = 0; strcmp(previous, "--suppress") == 0 && i < TTG_CODES; i++)
        puts(ttg_codes[i].name);
    ttg_print_completions(line, previous);
}

/* What would otherwise be refused at each launch, or after the command has run. */
static enum ttgrid_status check_options(struct launcher *launcher)
{
    struct ttg_command_line *line = &launcher->line;
    const char *ops_csv = ttg_option_text(line, "ops-csv");
    enum ttgrid_status status = TTGRID_OK;
    for (char **word = line->command; status == TTGRID_OK && *word; word++)
        if (access(*word, F_OK) == 0)
            status = ttg_claim_input(&launcher->claims, *word, "an argument of the command");
    if (status == TTGRID_OK)
        status = ttg_set_library_options(line, launcher->options, &launcher->claims);
    if (status == TTGRID_OK && ops_csv) {
        status = ttg_claim_output(&launcher->claims, ops_csv, "where --ops-csv is written");
        if (status != TTGRID_OK)
            return ttg_fail(status, "--ops-csv: %s", ttgrid_error());
        status = ttgrid_set_bool(launcher->options, "time", true);
    }
    static struct ttg_run_options request;
    if (status == TTGRID_OK && (status = ttg_run_options_read(&request, launcher->options, true)) != TTGRID_OK)
        ttg_set_error("--suppress: %s", ttgrid_error());
    free(request.suppression_text);
    return status;
}

/* The descriptors must be those of the daemon's chip. The command may change its directory. */
static enum ttgrid_status adopt_daemons_chip(struct launcher *launcher, const char *socket)
{
    char path[PATH_MAX];
    struct ttgrid_device *device;
    ttgrid_set(launcher->options, "socket", ttg_absolute(path, socket));
    enum ttgrid_status status = ttgrid_device_open(launcher->options, &device);
    if (status != TTGRID_OK)
        return status;
    launcher->arch = ttg_arch_find(ttgrid_device_arch(device));
    launcher->grid = (struct ttg_xy){(uint32_t)ttgrid_device_get(device, TTGRID_GRID_X),
                                     (uint32_t)ttgrid_device_get(device, TTGRID_GRID_Y)};
    ttgrid_device_close(device);
    return TTGRID_OK;
}

static enum ttgrid_status choose_board(struct launcher *launcher)
{
    const struct ttg_value *grid = ttg_setting(launcher->options, "device_grid");
    const struct ttg_value *core = ttg_setting(launcher->options, "debug_core");
    const char *socket = ttg_setting_text(launcher->options, "socket", "");
    launcher->arch = ttg_arch_find(ttg_setting_text(launcher->options, "arch", ttg_archs[0]->name));
    launcher->grid =
        grid ? (struct ttg_xy){(uint32_t)grid->list[0], (uint32_t)grid->list[1]} : launcher->arch->default_grid;
    enum ttgrid_status status = socket[0] ? adopt_daemons_chip(launcher, socket) : TTGRID_OK;
    if (status != TTGRID_OK)
        return status;

    const struct ttg_arch *arch = launcher->arch;
    launcher->board = ttg_board_for(arch, launcher->grid);
    if (!launcher->board)
        return ttg_invalid("--device-grid: the grid %ux%u does not fit %s, whose largest is %ux%u", launcher->grid.x,
                           launcher->grid.y, arch->title, arch->max_grid.x, arch->max_grid.y);
    if (core && (core->list[0] >= arch->max_grid.x || core->list[1] >= arch->max_grid.y))
        return ttg_invalid("--debug-core: %s has no core %s", arch->title,
                           ttg_option_text(&launcher->line, "debug-core"));
    return ttgrid_set(launcher->options, "arch", arch->name);
}

static enum ttgrid_status open_inbox(struct launcher *launcher, const char *backlog_folder)
{
    struct ttg_command_line *line = &launcher->line;
    struct ttg_inbox *inbox = &launcher->inbox;
    enum ttgrid_status status = ttg_inbox_open(inbox);
    if (status == TTGRID_OK && ttg_option_text(line, "trace"))
        status = ttg_backlog_open(backlog_folder, &inbox->timeline.out);
    if (status == TTGRID_OK && ttg_option_text(line, "ops-csv"))
        status = ttg_backlog_open(backlog_folder, &inbox->table.backlog);
    if (status == TTGRID_OK && ttg_option_text(line, "report") &&
        !(inbox->report = ttg_command_report_new(line->command, launcher->arch)))
        status = ttg_no_memory();
    return status;
}

static enum ttgrid_status prepare(struct launcher *launcher)
{
    static struct ttg_metal_tree tree;
    static struct ttg_overlay overlay;
    struct ttg_command_line *line = &launcher->line;
    const char *save_failed = ttg_option_text(line, "save-failed");
    bool guessed = false;
    enum ttgrid_status status = check_options(launcher);
    if (status == TTGRID_OK)
        status = choose_board(launcher);
    if (status == TTGRID_OK)
        status = ttg_choose_tree(ttg_option_text(line, "tt-metal"), line->command, &tree, &guessed);
    if (status == TTGRID_OK)
        status = ttg_overlay_open(&tree, launcher->board, &overlay);
    if (status == TTGRID_OK && save_failed && (status = ttg_writable_folder(save_failed, 0777)) != TTGRID_OK)
        ttg_set_error("--save-failed: %s", ttgrid_error());
    if (status == TTGRID_OK)
        status = open_inbox(launcher, overlay.logs);
    if (status == TTGRID_OK)
        status = ttg_set_metal_variables(&overlay, launcher->board, launcher->grid);
    if (status == TTGRID_OK)
        status = ttg_set_launcher_variables(line, launcher->options, &tree, guessed, launcher->inbox.name);
    return status;
}

/* The option's file, or NULL if there is none to write. */
static const char *file_to_write(struct launcher *launcher, const char *option, bool is_recorded)
{
    const char *path = ttg_option_text(&launcher->line, option);
    if (path && !is_recorded)
        fprintf(stderr, "ttgrid-run: %s is not written, since the command recorded nothing\n", path);
    return is_recorded ? path : NULL;
}

static enum ttgrid_status sum_up(struct launcher *launcher)
{
    struct ttg_inbox *inbox = &launcher->inbox;
    ttg_tally_print(inbox->findings);
    ttg_inbox_print_times(inbox, launcher->arch->timing->clock_ghz);
    if (ttg_setting_bool(launcher->options, "check_finite", false))
        ttg_tally_print_bad_values(inbox->findings);
    const char *trace = file_to_write(launcher, "trace", inbox->timeline.programs > 0);
    const char *report =
        file_to_write(launcher, "report", inbox->report && !ttg_command_report_is_empty(inbox->report));
    const char *ops_csv = file_to_write(launcher, "ops-csv", inbox->table.rows > 0);
    struct ttg_outputs outputs = {0};
    enum ttgrid_status status = TTGRID_OK;
    if (trace)
        ttg_timeline_finish(&inbox->timeline);
    if (trace && (status = ttg_backlog_rewind(inbox->timeline.out, "--trace")) == TTGRID_OK)
        status = ttg_outputs_add(&outputs, trace, ttg_backlog_copy, &inbox->timeline.out);
    if (report && status == TTGRID_OK)
        status = ttg_outputs_add(&outputs, report, ttg_write_command_report, &inbox->report);
    if (ops_csv && status == TTGRID_OK && (status = ttg_backlog_rewind(inbox->table.backlog, "--ops-csv")) == TTGRID_OK)
        status = ttg_outputs_add(&outputs, ops_csv, ttg_write_ops_csv, &inbox->table);
    if (status == TTGRID_OK)
        status = ttg_outputs_commit(&outputs);
    ttg_outputs_free(&outputs);
    return status;
}

static enum ttgrid_status run(struct launcher *launcher, char **words, int *ending)
{
    struct ttg_command_line *line = &launcher->line;
    declare_options(launcher);
    if (words[0] && strcmp(words[0], "__complete") == 0) {
        complete(line, words + 1);
        return TTGRID_OK;
    }
    enum ttgrid_status status = ttg_parse_options(line, words);
    if (ttg_option_is_on(line, "help")) {
        print_help(line);
        return TTGRID_OK;
    }
    if (ttg_option_is_on(line, "version")) {
        printf("ttgrid-run %s\n", ttgrid_version());
        return TTGRID_OK;
    }
    if (status != TTGRID_OK)
        return status;
    if (!line->command)
        return ttg_invalid("no command was given; usage: ttgrid-run [OPTION]... COMMAND [ARGUMENT]...");
    char program[PATH_MAX];
    if (!ttg_find_program(line->command[0], program)) {
        *ending = W_EXITCODE(NOT_FOUND, 0);
        const char *suffix = strrchr(line->command[0], '.');
        return ttg_invalid("there is no command %s%s", line->command[0],
                           suffix && strcmp(suffix, ".py") == 0 ? "; put \"python\" before it" : "");
    }
    status = prepare(launcher);
    if (status == TTGRID_OK)
        status = ttg_supervise(line->command, &launcher->inbox, ending);
    return status == TTGRID_OK ? sum_up(launcher) : status;
}

int main(int argc, char **argv)
{
    struct launcher launcher = {.inbox.listener = -1};
    signal(SIGCHLD, SIG_DFL); /* if it were inherited as ignored, no status could be had */
    int ending = 0;
    launcher.options = ttgrid_options_new();
    const enum ttgrid_status status = launcher.options ? run(&launcher, argv + (argc > 0), &ending) : ttg_no_memory();
    if (status != TTGRID_OK)
        fprintf(stderr, "ttgrid-run: %s\n", ttgrid_error());
    ttg_inbox_close(&launcher.inbox);
    ttg_claims_free(&launcher.claims);
    ttg_free_options(&launcher.line);
    ttgrid_options_free(launcher.options);
    ttg_end_like(ending != 0 ? ending : W_EXITCODE((int)status, 0));
}
