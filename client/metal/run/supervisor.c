/* The command's parent is a second process, the keeper, which outlives a ttgrid-run that is killed outright. Orphans
 * among the command's descendants fall to it. All three stay in one process group, as the terminal needs. */
#include "client/metal/run/supervisor.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/metal/run/paths.h"
#include "proto/shared/futex.h"

enum { ROUND_MS = 20, POLITE_ROUNDS = 100 };

static sigset_t handled_signals(void)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&set, numbers[i]);
    return set;
}

void ttg_end_like(int ending)
{
    if (WIFEXITED(ending))
        exit(WEXITSTATUS(ending));
    const int number = WTERMSIG(ending);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    prctl(PR_SET_DUMPABLE, 0); /* a core of this process would replace the command's */
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    exit(128 + number);
}

static pid_t parent_of(const char *process)
{
    char folder[PATH_MAX], path[PATH_MAX], line[512] = "";
    FILE *status = fopen(ttg_join(path, ttg_join(folder, "/proc", process), "stat"), "re");
    if (!status)
        return 0;
    line[fread(line, 1, sizeof line - 1, status)] = '\0';
    fclose(status);
    const char *name_end = strrchr(line, ')'); /* PID (NAME) S PARENT */
    return name_end && strlen(name_end) > 4 ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

static bool signal_children(int number)
{
    DIR *processes = opendir("/proc");
    bool any = false;
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && parent_of(entry->d_name) == getpid())
            any |= kill(pid, number) == 0;
    }
    if (processes)
        closedir(processes);
    return any;
}

/* As each generation ends, the next becomes the keeper's children. A daemon is given the time to tidy up. */
static void end_descendants(void)
{
    for (int round = 0; signal_children(round < POLITE_ROUNDS ? SIGTERM : SIGKILL); round++) {
        poll(NULL, 0, ROUND_MS);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
    }
}

static _Noreturn void become_command(char **command, const sigset_t *mask)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(command[0], command);
    const int error = errno;
    fprintf(stderr, "ttgrid-run: cannot run %s: %s\n", command[0], strerror(error));
    _exit(error == ENOENT ? 127 : 126);
}

/* Only what the launcher passes on is for the command. But an interrupt from another process went to the whole group,
 * so the launcher's copy of it would interrupt the command's handling of the first. */
static bool must_pass_on(const siginfo_t *sent, pid_t launcher)
{
    static double copy_due_by;
    if (sent->si_signo != SIGINT)
        return sent->si_signo != SIGCHLD && sent->si_pid == launcher;
    const bool is_copy = ttg_now_seconds() < copy_due_by;
    copy_due_by = sent->si_pid != launcher && sent->si_code != SI_KERNEL ? ttg_now_seconds() + 1 : 0;
    return sent->si_pid == launcher && !is_copy;
}

static _Noreturn void keep(char **command, pid_t launcher, const sigset_t *mask)
{
    prctl(PR_SET_NAME, "ttgrid-keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    const pid_t child = fork();
    if (child == 0)
        become_command(command, mask);
    if (child < 0) {
        fprintf(stderr, "ttgrid-run: cannot start %s: %s\n", command[0], strerror(errno));
        _exit(TTGRID_UNAVAILABLE);
    }
    const sigset_t handled = handled_signals();
    bool was_told_to_end = false;
    for (siginfo_t sent; getppid() == launcher;) {
        if (sigwaitinfo(&handled, &sent) > 0 && must_pass_on(&sent, launcher)) {
            kill(child, sent.si_signo);
            was_told_to_end |= sent.si_signo == SIGTERM || sent.si_signo == SIGHUP;
        }
        int ending;
        for (pid_t ended; (ended = waitpid(-1, &ending, WNOHANG)) > 0;) {
            if (ended != child)
                continue;
            /* A command that ends of its own accord may mean to leave a server running. */
            if (WIFSIGNALED(ending) || was_told_to_end)
                end_descendants();
            ttg_end_like(ending);
        }
    }
    end_descendants();
    _exit(1);
}

/* The terminal sends its Ctrl-C to the command too, but its hang-up only to the leader of a session. */
static bool is_for_the_command(const struct signalfd_siginfo *sent)
{
    return sent->ssi_signo != SIGCHLD && sent->ssi_signo != SIGPIPE &&
           (sent->ssi_code != SI_KERNEL || sent->ssi_signo == SIGHUP);
}

static void wait_for(pid_t keeper, int signals, struct ttg_inbox *inbox, int *ending)
{
    struct pollfd waits[] = {{.fd = signals, .events = POLLIN}, {.fd = inbox->listener, .events = POLLIN}};
    for (bool ended = false; !ended;) {
        poll(waits, sizeof waits / sizeof *waits, -1);
        for (struct signalfd_siginfo sent; read(signals, &sent, sizeof sent) == sizeof sent;)
            if (is_for_the_command(&sent))
                kill(keeper, (int)sent.ssi_signo);
        ended = waitpid(keeper, ending, WNOHANG) == keeper;
        ttg_inbox_read(inbox);
    }
}

enum ttgrid_status ttg_supervise(char **command, struct ttg_inbox *inbox, int *ending)
{
    const sigset_t handled = handled_signals();
    sigset_t mask;
    sigprocmask(SIG_BLOCK, &handled, &mask);
    const int signals = signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK);
    const pid_t launcher = getpid(), keeper = signals < 0 ? -1 : fork();
    if (keeper == 0) {
        close(inbox->listener);
        keep(command, launcher, &mask);
    }
    enum ttgrid_status status = TTGRID_OK;
    if (keeper < 0)
        status = ttg_fail(TTGRID_UNAVAILABLE, "cannot start %s: %s", command[0], strerror(errno));
    else
        wait_for(keeper, signals, inbox, ending);
    if (signals >= 0)
        close(signals);
    sigaddset(&mask, SIGPIPE); /* a closed pipe must not cost the report or the status */
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return status;
}
