#include "client/metal/run/python.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/metal/run/ask.h"

enum { MAX_PYTHONS = 8, MAX_ASSIGNMENTS = 32, MAX_SCRIPT_BYTES = 16384, MAX_SCRIPTS = 32 };

/* Importing ttnn would take seconds. A folder that is merely called ttnn has no origin, and makes this fail. */
static const char question[] = "import importlib.util, os, sys\n"
                               "origin = os.path.realpath(importlib.util.find_spec('ttnn').origin)\n"
                               "sys.stdout.flush()\n"
                               "os.write(1, b'\\n' + os.fsencode(origin))\n"
                               "os._exit(0)";

struct search {
    struct ttg_metal_tree *tree;
    bool found;
    char *assignments[MAX_ASSIGNMENTS + 1]; /* as after `env`, of the variables that decide what Python imports */
    size_t assignment_count;
    char asked[MAX_PYTHONS][PATH_MAX];
    size_t asked_count, scripts_read;
    char package[PATH_MAX]; /* a ttnn that is part of no tree */
};

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool find_in(const char *folders, const char *word, char path[PATH_MAX])
{
    if (strchr(word, '/'))
        return is_file(ttg_absolute(path, word));
    for (const char *at = folders ? folders : "/bin:/usr/bin";; at++) {
        char folder[PATH_MAX];
        const int length = (int)strcspn(at, ":");
        snprintf(folder, sizeof folder, "%.*s", length ? length : 1, length ? at : ".");
        if (is_file(ttg_join(path, folder, word)) && access(path, X_OK) == 0)
            return true;
        if (!*(at += length))
            return false;
    }
}

bool ttg_find_program(const char *word, char path[PATH_MAX]) { return find_in(getenv("PATH"), word, path); }

static bool find_program(const struct search *search, const char *word, char path[PATH_MAX])
{
    const char *folders = getenv("PATH");
    for (size_t i = 0; i < search->assignment_count; i++)
        if (strncmp(search->assignments[i], "PATH=", 5) == 0)
            folders = search->assignments[i] + 5;
    return find_in(folders, word, path);
}

static bool is_python(const char *path)
{
    const char *name = basename(path);
    return strncmp(name, "python", 6) == 0 && !name[6 + strspn(name + 6, "0123456789.")];
}

static void ask_python(struct search *search, const char *word)
{
    char python[PATH_MAX], origin[PATH_MAX];
    if (search->found || search->asked_count == MAX_PYTHONS || !find_program(search, word, python))
        return;
    for (size_t i = 0; i < search->asked_count; i++)
        if (strcmp(search->asked[i], python) == 0)
            return;
    memcpy(search->asked[search->asked_count++], python, PATH_MAX);
    if (!ttg_ask((char *[]){python, "-c", (char *)question, NULL}, search->assignments, origin))
        return;
    search->found = ttg_metal_tree_around(origin, search->tree);
    if (!search->found)
        memcpy(search->package, origin, PATH_MAX);
}

static void ask_python_beside(struct search *search, const char *file)
{
    char folder[PATH_MAX], python[PATH_MAX];
    if (ttg_go_up(ttg_absolute(folder, file)))
        ask_python(search, ttg_join(python, folder, "python"));
}

static bool is_assignment(const char *word)
{
    return (strncmp(word, "PATH=", 5) == 0 || strncmp(word, "PYTHON", 6) == 0) && strchr(word, '=');
}

static void follow_text(struct search *search, char *text);

/* A script of Python is settled by its first line. Any other may start a Python further down, as pip's do when the
 * path is too long for that line. */
static void follow_script(struct search *search, const char *path, bool is_sourced)
{
    char text[MAX_SCRIPT_BYTES + 1];
    int file = search->scripts_read < MAX_SCRIPTS && is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    ssize_t length = read(file, text, MAX_SCRIPT_BYTES);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const bool has_shebang = strncmp(text, "#!", 2) == 0;
    if (!has_shebang && !is_sourced)
        return;
    search->scripts_read++;
    const size_t first_line = strcspn(text, "\n");
    if (has_shebang && memmem(text, first_line, "python", 6))
        text[first_line] = '\0';
    follow_text(search, text + (has_shebang ? 2 : 0));
}

static void follow_word(struct search *search, const char *word)
{
    char path[PATH_MAX];
    const char *suffix = strrchr(word, '.');
    if (is_assignment(word)) {
        if (search->assignment_count < MAX_ASSIGNMENTS && !strchr(word, '$') &&
            (search->assignments[search->assignment_count] = strdup(word)))
            search->assignment_count++;
    } else if (is_python(word)) {
        ask_python(search, word);
    } else if (strcmp(basename(word), "activate") == 0) {
        ask_python_beside(search, word);
    } else if (suffix && strcmp(suffix, ".sh") == 0 && is_file(word)) {
        follow_script(search, word, true);
    } else if (find_program(search, word, path)) {
        follow_script(search, path, false);
    }
}

/* No shell is imitated: a wrong guess is caught when the command loads tt-metal. */
static void follow_text(struct search *search, char *text)
{
    for (char *line; !search->found && (line = strsep(&text, "\n"));)
        for (char *word; !search->found && (word = strsep(&line, " \t\r;&|()'\"`")) && word[0] != '#';)
            if (word[0])
                follow_word(search, word);
}

static void follow_command(struct search *search, char **command)
{
    for (char **word = command; *word && !search->found; word++) {
        follow_word(search, *word);
        char *text = strpbrk(*word, " \t\n") && !is_assignment(*word) ? strdup(*word) : NULL; /* as after `sh -c` */
        follow_text(search, text);
        free(text);
    }
}

static void ask_the_usual_pythons(struct search *search)
{
    char path[PATH_MAX];
    if (getenv("VIRTUAL_ENV"))
        ask_python(search, ttg_join(path, getenv("VIRTUAL_ENV"), "bin/python"));
    ask_python(search, "python3");
    ask_python(search, "python");
    ask_python(search, ".venv/bin/python");
    /* In a wheel this program is site-packages/ttgrid/bin/ttgrid-run. */
    if (!search->found && realpath("/proc/self/exe", path) && ttg_go_up(path) && ttg_go_up(path) &&
        ttg_exists_in(path, "__init__.py") && ttg_go_up(path))
        search->found = ttg_metal_tree_at(path, search->tree);
}

enum ttgrid_status ttg_find_commands_tree(char **command, struct ttg_metal_tree *tree)
{
    struct search search = {.tree = tree};
    follow_word(&search, command[0]);
    /* Then there is no doubt which Python runs, and its own arguments name no other. */
    const bool is_certain = is_python(command[0]);
    if (!is_certain) {
        follow_command(&search, command);
        ask_the_usual_pythons(&search);
    }
    for (size_t i = 0; i < search.assignment_count; i++)
        free(search.assignments[i]);
    if (search.found)
        return TTGRID_OK;
    if (search.package[0])
        return ttg_invalid("%s is part of no tt-metal tree; name the tree with --tt-metal", search.package);
    if (search.asked_count == 0)
        return ttg_invalid("no Python was found that could have ttnn; name the tt-metal tree with --tt-metal");
    return ttg_invalid("%s has no package ttnn; install it there, or name the tt-metal tree with --tt-metal",
                       search.asked[0]);
}
