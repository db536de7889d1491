#include "client/metal/run/ask.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become(char *const *words, char *const *assignments, int out)
{
    int null = open("/dev/null", O_RDWR);
    dup2(out, STDOUT_FILENO);
    dup2(null, STDIN_FILENO);
    dup2(null, STDERR_FILENO);
    for (; *assignments; assignments++)
        putenv(*assignments);
    execvp(words[0], words);
    _exit(127);
}

bool ttg_ask(char *const *words, char *const *assignments, char answer[PATH_MAX])
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return false;
    pid_t pid = fork();
    if (pid == 0)
        become(words, assignments, ends[1]);
    close(ends[1]);
    answer[0] = '\0';
    FILE *in = fdopen(ends[0], "r");
    while (in && fgets(answer, PATH_MAX, in))
        answer[strcspn(answer, "\n")] = '\0';
    if (in)
        fclose(in);
    else
        close(ends[0]);
    int status;
    return pid > 0 && waitpid(pid, &status, 0) == pid && status == 0 && answer[0];
}
