#include "client/metal/builds/replaced.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/metal/run/environment.h"
#include "plan/compilers.h"
#include "plan/file.h"

enum { MAX_HEADER_BYTES = 1 << 20 };

static const char *const our_folders[] = {TTG_FOLDERS_OVER_TREE};

/* The device library lies in client/metal/device of the folder that holds api/. */
static char *read_our_header(const char *spelling)
{
    Dl_info self;
    char library[PATH_MAX];
    if (!dladdr(our_folders, &self) || !realpath(self.dli_fname, library))
        return NULL;
    *strrchr(library, '/') = '\0';
    char *text = NULL;
    for (size_t i = 0; !text && i < sizeof our_folders / sizeof *our_folders; i++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/../../../api/%s/%s", library, our_folders[i], spelling);
        if (ttg_file_read_regular(path, MAX_HEADER_BYTES, &text, &(size_t){0}) < 0)
            text = NULL;
    }
    return text;
}

/* One of ours that goes on to the tree's header gives the prefix chip_ to the functions that it replaces. */
void ttg_notice_if_replaced(const char *tree, const char *path)
{
    const size_t root = strlen(tree);
    if (strncmp(path, tree, root) != 0 || strncmp(path + root, "/tt_metal/", strlen("/tt_metal/")) != 0)
        return;
    char *ours = NULL;
    for (const char *slash = path + root; slash && !ours; slash = strchr(slash + 1, '/'))
        ours = read_our_header(slash + 1);
    if (ours && !strstr(ours, "#include_next"))
        ttg_launcher_notice("the edit to %s has no effect: it drives hardware, so ttgrid has its own version", path);
    else if (ours && strstr(ours, " chip_"))
        ttg_launcher_notice("the edit to %s has no effect in the functions that drive hardware: ttgrid has its own",
                            path);
    free(ours);
}

static pid_t start_git(const char *tree, int output)
{
    const char *const argv[] = {"git", "-C",   tree, "diff",        "--name-only",     "--relative",
                                "-z",  "HEAD", "--", "tt_metal/hw", "tt_metal/tt-llk", NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t git;
    const int error = posix_spawnp(&git, argv[0], &files, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&files);
    return error == 0 ? git : 0;
}

void ttg_notice_checkout_edits(const char *tree)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/.git", tree);
    int ends[2];
    if (access(path, F_OK) < 0 || pipe2(ends, O_CLOEXEC) < 0)
        return;
    const pid_t git = start_git(tree, ends[1]);
    close(ends[1]);
    FILE *names = fdopen(ends[0], "r");
    char *name = NULL;
    for (size_t room = 0; names && getdelim(&name, &room, '\0', names) > 0;) {
        snprintf(path, sizeof path, "%s/%s", tree, name);
        ttg_notice_if_replaced(tree, path);
    }
    free(name);
    if (names)
        fclose(names);
    else
        close(ends[0]);
    if (git > 0)
        waitpid(git, NULL, 0);
}
