/* ttgrid-submit: finds the subcommand, parses its options and runs it. */
#include "client/cli/command.h"
#include "client/cli/terminal.h"
#include "client/lib/names.h"
#include "plan/codes.h"

#include <stdio.h>
#include <string.h>

enum { MAX_COMMANDS = 128 };

struct commands {
    struct ttg_command at[MAX_COMMANDS];
    const char *names[MAX_COMMANDS + 1];
    size_t count;
};

static void list_commands(struct commands *commands)
{
    const struct ttg_command *others[] = {&ttg_run_command, &ttg_compile_command, &ttg_explain_command,
                                          &ttg_status_command};
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++)
        commands->at[commands->count++] = *others[i];
    for (size_t i = 0; ttgrid_op_at(i) && commands->count < MAX_COMMANDS; i++)
        commands->at[commands->count++] = ttg_operation_command(ttgrid_op_at(i));
    for (size_t i = 0; i < commands->count; i++)
        commands->names[i] = commands->at[i].name;
}

static const struct ttg_command *find_command(const struct commands *commands, const char *word)
{
    int index = word[0] == '-' || strchr(word, '.') ? -1 : ttg_find_name(word, commands->names);
    return index < 0 ? NULL : &commands->at[index];
}

static void declare_options(const struct ttg_command *command, struct ttg_session *session)
{
    if (command && command->declare)
        command->declare(command, &session->line);
    ttg_add_common_options(&session->line, session->job.options);
}

static void print_help(const struct commands *commands, const struct ttg_command *command,
                       const struct ttg_command_line *line)
{
    if (command) {
        printf("Usage: ttgrid-submit %s %s%s[OPTION]...\n\n", command->name, command->usage,
               command->usage[0] ? " " : "");
        ttg_print_wrapped(command->summary, printf("%s: ", command->name));
        for (size_t i = 0; command->op && i < command->min_operands; i++)
            ttg_print_wrapped(ttgrid_op_input_help(command->op, i),
                              printf("  %-4s", ttgrid_op_input_at(command->op, i)));
    } else {
        puts("Usage: ttgrid-submit COMMAND [ARGUMENT]... [OPTION]...\n\n"
             "Runs operations and kernels on an emulated Tensix grid. It starts a private daemon if none is running.\n"
             "\"ttgrid-submit COMMAND --help\" lists a command's own options.\n\nCommands:");
        for (size_t i = 0; i < commands->count; i++) {
            if (i > 0 && commands->at[i].op && !commands->at[i - 1].op)
                puts("\nBuilt-in operations, from .npy files to a .npy file:");
            ttg_print_wrapped(commands->at[i].summary, printf("  %-27s ", commands->at[i].name));
        }
    }
    ttg_print_options(line);
    puts("\nExit status: 0 success, 1 the program is at fault, 2 bad usage or input, 3 the daemon or the host failed.");
}

/* For the shells' completion scripts: "__complete [COMMAND PREVIOUS]" prints the words that may come next. */
static void complete(const struct commands *commands, char **words, struct ttg_session *session)
{
    const struct ttg_command *command = words[0] && words[1] ? find_command(commands, words[0]) : NULL;
    for (size_t i = 0; !words[0] && i < commands->count; i++)
        puts(commands->names[i]);
    if (!command)
        return;
    declare_options(command, session);
    bool wants_code = strcmp(words[1], "--suppress") == 0 || strcmp(words[1], ttg_explain_command.name) == 0;
    for (size_t i = 0; wants_code && i < TTG_CODES; i++)
        puts(ttg_codes[i].name);
    ttg_print_completions(&session->line, words[1]);
}

/* Looked for ahead of parsing, since these hold even if another word is wrong. */
static bool has_word(char **words, const char *wanted)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, wanted) == 0)
            return true;
    return false;
}

/* Takes the command's name out of the words. Options may come before it. */
static const struct ttg_command *take_command(const struct commands *commands, char **words)
{
    for (char **word = words; *word && (word == words || words[0][0] == '-'); word++) {
        const struct ttg_command *command = find_command(commands, *word);
        if (command) {
            while ((word[0] = word[1]))
                word++;
            return command;
        }
    }
    return NULL;
}

static enum ttgrid_status refuse_command(const struct commands *commands, char **words)
{
    while (*words && (*words)[0] == '-')
        words++;
    if (!*words)
        return ttg_invalid("no command was given; \"ttgrid-submit --help\" lists them");
    if (strstr(*words, ".json"))
        return ttg_invalid("unknown command \"%.80s\"; did you mean \"run %.80s\"?", *words, *words);
    return ttg_invalid("unknown command \"%.80s\"%s", *words, ttg_advise_name(*words, commands->names).hint);
}

static enum ttgrid_status dispatch(char **words, struct ttg_session *session)
{
    static struct commands commands;
    list_commands(&commands);
    if (words[0] && strcmp(words[0], "__complete") == 0) {
        complete(&commands, words + 1, session);
        return TTGRID_OK;
    }
    bool help = words[0] && strcmp(words[0], "help") == 0;
    words += help;
    const struct ttg_command *command = take_command(&commands, words);
    declare_options(command, session);
    if (help || has_word(words, "--help") || has_word(words, "-h")) {
        print_help(&commands, command, &session->line);
        return TTGRID_OK;
    }
    if (has_word(words, "--version")) {
        printf("ttgrid-submit %s\n", ttgrid_version());
        return TTGRID_OK;
    }
    session->json = has_word(words, "--json");
    if (!command)
        return refuse_command(&commands, words);
    enum ttgrid_status status = ttg_parse_options(&session->line, words);
    if (status != TTGRID_OK)
        return status;
    session->json = ttg_option_is_on(&session->line, "json");

    size_t count = session->line.operand_count;
    if (count > command->max_operands)
        return ttg_invalid("unexpected argument \"%.80s\"; usage: ttgrid-submit %s %s",
                           session->line.operands[command->max_operands], command->name, command->usage);
    if (count < command->min_operands)
        return ttg_invalid("a file is missing; usage: ttgrid-submit %s %s", command->name, command->usage);
    status = ttg_session_configure(session);
    return status == TTGRID_OK ? command->run(command, session) : status;
}

int main(int argc, char **argv)
{
    static struct ttg_session session;
    char **words = argv + (argc > 0);
    ttg_terminal_catch_signals();
    enum ttgrid_status status = ttg_session_start(&session);
    session.json = status != TTGRID_OK && has_word(words, "--json");
    return (int)ttg_session_end(&session, status == TTGRID_OK ? dispatch(words, &session) : status);
}
