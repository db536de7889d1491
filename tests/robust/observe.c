#include "tests/robust/observe.h"

#include <dirent.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns the rest of the line that starts with the key, or "" if the process is gone. */
static const char *status_line(long pid, const char *key)
{
    static char line[256];
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/status", pid);
    FILE *file = fopen(path, "r");
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0 && line[strlen(key)] == ':';
    if (file)
        fclose(file);
    return found ? line + strlen(key) + 2 : "";
}

long status_kib(pid_t pid, const char *key) { return strtol(status_line(pid, key), NULL, 10); }

bool is_running(pid_t pid) { return !strchr("ZX", status_line(pid, "State")[0]); }

struct children children_of(pid_t parent)
{
    struct children children = {0};
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes)) && children.count < MOST_CHILDREN;) {
        long pid = strtol(entry->d_name, NULL, 10);
        if (pid > 0 && strtol(status_line(pid, "PPid"), NULL, 10) == parent)
            children.pids[children.count++] = (pid_t)pid;
    }
    if (processes)
        closedir(processes);
    return children;
}

size_t descriptor_count(pid_t pid)
{
    size_t count = 0;
    DIR *descriptors = opendir(test_format("/proc/%d/fd", pid));
    for (const struct dirent *entry; descriptors && (entry = readdir(descriptors));)
        count += entry->d_name[0] != '.';
    if (descriptors)
        closedir(descriptors);
    return count;
}

long daemon_figure(struct ttgrid_device *device, const char *key)
{
    const char *text;
    ASSERT_OK(ttgrid_device_status(device, &text));
    json_t *status = json_loads(text, 0, NULL);
    cr_assert(json_is_integer(json_object_get(status, key)), "no %s in %s", key, text);
    long figure = (long)json_integer_value(json_object_get(status, key));
    json_decref(status);
    return figure;
}

void await_all_ended(const struct children *children)
{
    for (size_t i = 0; i < children->count; i++)
        AWAIT(!is_running(children->pids[i]));
}

struct test_process *start_fault_job(void)
{
    struct test_process *client =
        test_spawn((const char *const[]){test_build_path("ttgrid-submit"), "run", "fault.json", "--json", NULL});
    AWAIT(strstr(test_read_file(client->err_path, NULL), "started") || !is_running(client->pid));
    cr_assert(is_running(client->pid), "%s", test_read_file(client->err_path, NULL));
    return client;
}
