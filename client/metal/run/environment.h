/* What ttgrid-run tells the processes of its command, and how they answer. Options travel in the environment. What is
 * for the user goes back over a socket, since a test runner captures the command's own output, and since a command may
 * have many processes. Without a ttgrid-run to answer, texts go to standard error. */
#pragma once
#include "client/lib/result.h"

#define TTG_RUN_TREE "TTGRID_RUN_TREE"       /* the real path of the tree, which the overlay root links to */
#define TTG_RUN_RELEASE "TTGRID_RUN_RELEASE" /* "0.81.1"; a source checkout may have only "0.81" */
#define TTG_RUN_RECORD "TTGRID_RUN_RECORD"   /* the RECORD file of the wheel that the tree is; unset for a checkout */
#define TTG_RUN_GUESSED "TTGRID_RUN_GUESSED" /* set if nobody named the tree */
#define TTG_RUN_NOTES "TTGRID_RUN_NOTES"     /* set with --notes */
#define TTG_RUN_OPS_CSV "TTGRID_RUN_OPS_CSV" /* set with --ops-csv */
#define TTG_RUN_SAVE_FAILED "TTGRID_RUN_SAVE_FAILED" /* the folder of --save-failed, which is absolute and exists */
#define TTG_RUN_CHANNEL "TTGRID_RUN_CHANNEL"         /* the name of an abstract socket */
#define TTG_RUN_OPTION "TTGRID_RUN_OPTION_"          /* before the name of each of the library's options that is set */

/* Sets the options that ttgrid-run was given. "arch" is always among them, and "device_grid" only if it was typed.
 * Fails if the tt-metal that this process has loaded does not belong with the tree. */
enum ttgrid_status ttg_launcher_options(struct ttgrid_settings *options);

/* One line for the user, without "ttgrid-run: " or a newline. It is printed now, and once however often it is sent. */
void ttg_launcher_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* What is known of a launch beside its result. */
struct ttg_launch_note {
    uint64_t number;
    const char *operation, *file; /* empty if they are unknown */
    uint32_t line;
    const char *inputs, *outputs;
    const char *fault; /* the text that it raises, or NULL */
};

/* Hands over the result of one launch. Its timing, trace and report join those of the command. Unless they were raised,
 * its findings are printed when the command ends, each once. */
void ttg_launcher_add_launch(const struct ttgrid_result *result, const struct ttg_launch_note *note);

/* A row of --ops-csv: an object from columns to text. */
void ttg_launcher_add_row(const json_t *row);

/* A message is one connection: a letter, then a name and a zero, then the rest. */
enum ttg_launcher_message {
    TTG_LAUNCHER_NOTICE = 'n', /* the name is the notice */
    TTG_LAUNCHER_LAUNCH = 'l', /* the name is an array of the members of a ttg_launch_record, and the rest its `run` */
    TTG_LAUNCHER_ROW = 'o',    /* the name is the row, as JSON */
};
