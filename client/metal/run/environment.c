#include "client/metal/run/environment.h"

#include <errno.h>
#include <link.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "client/lib/render.h"
#include "client/metal/run/tree.h"

static int find_host(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    return strcmp(basename(object->dlpi_name), "libtt_metal.so") == 0 && realpath(object->dlpi_name, path);
}

/* ttgrid-run can only guess which Python a wrapper will start, and a variable may be left over from other work. */
static enum ttgrid_status check_host(void)
{
    const char *path = getenv(TTG_RUN_TREE), *release = getenv(TTG_RUN_RELEASE);
    char library[PATH_MAX];
    struct ttg_metal_tree host;
    if (!path || !release || !dl_iterate_phdr(find_host, library) || !ttg_metal_tree_around(library, &host))
        return TTGRID_OK;
    if (getenv(TTG_RUN_GUESSED) && strcmp(host.path, path) != 0)
        return ttg_invalid("this process has loaded the tt-metal of %s, but ttgrid-run found %s; name the first with "
                           "--tt-metal",
                           host.path, path);
    if (host.record[0] && ttg_release_number(host.release) != ttg_release_number(release))
        return ttg_invalid("this process has loaded ttnn %s from %s, but the tree %s is of %s; name the first with "
                           "--tt-metal",
                           host.release, host.path, path, release);
    return TTGRID_OK;
}

enum ttgrid_status ttg_launcher_options(struct ttgrid_settings *options)
{
    enum ttgrid_status status = check_host();
    const struct ttgrid_field *field;
    for (size_t i = 0; status == TTGRID_OK && (field = ttgrid_settings_field_at(options, i)); i++) {
        char variable[128];
        snprintf(variable, sizeof variable, TTG_RUN_OPTION "%s", ttgrid_field_name(field));
        const char *value = getenv(variable);
        if (value)
            status = ttgrid_set(options, ttgrid_field_name(field), value);
    }
    return status;
}

/* Returns a socket, or -1. */
static int connect_to_launcher(void)
{
    const char *name = getenv(TTG_RUN_CHANNEL);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!name || strlen(name) >= sizeof address.sun_path)
        return -1;
    memcpy(address.sun_path + 1, name, strlen(name));
    const socklen_t length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name));
    int channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), connected;
    if (channel < 0)
        return -1;
    while ((connected = connect(channel, (struct sockaddr *)&address, length)) < 0 && errno == EINTR)
        continue;
    /* Once ttgrid-run has ended, anyone can take its name. */
    struct ucred peer;
    if (connected == 0 && getsockopt(channel, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
        peer.uid == geteuid())
        return channel;
    close(channel);
    return -1;
}

static bool send_all(int channel, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(channel, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static bool send_message(enum ttg_launcher_message kind, const char *name, const void *rest, size_t size)
{
    int channel = connect_to_launcher();
    if (channel < 0)
        return false;
    bool sent = send_all(channel, &(char){(char)kind}, 1) && send_all(channel, name, strlen(name) + 1) &&
                send_all(channel, rest, size);
    close(channel);
    return sent;
}

void ttg_launcher_notice(const char *format, ...)
{
    char text[TTG_ERROR_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!send_message(TTG_LAUNCHER_NOTICE, text, NULL, 0))
        fprintf(stderr, "ttgrid-run: %s\n", text);
}

static void send_finding(const struct ttgrid_finding *finding, const char *operation, const char *caller)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    struct ttgrid_finding alone = {.message = finding->message};
    ttg_write_rendering(out, &(struct ttgrid_result){.findings = &alone}, TTGRID_AS_TEXT_WITH_NOTES);
    if (operation || caller)
        fprintf(out, "  first seen in %s%s%s\n", operation ? operation : "a program", caller ? ", called at " : "",
                caller ? caller : "");

    /* The message has addresses and counts that differ from one launch to the next. */
    const char *place = operation ? operation : "";
    uint32_t line = 0;
    ttgrid_finding_site_at(finding, 0, &place, &line, NULL);
    char fault[TTG_ERROR_MAX];
    snprintf(fault, sizeof fault, "%s %s %u %s", finding->message->level, finding->message->code, line, place);
    if (fclose(out) == 0 && !send_message(TTG_LAUNCHER_FINDING, fault, text, size))
        fputs(text, stderr);
    free(text);
}

static void send_recording(const Ttg__Result *run, const char *operation)
{
    Ttg__Result recording = *run;
    recording.n_findings = recording.n_findings_left_out = 0;
    uint8_t *packed = malloc(ttg__result__get_packed_size(&recording) + 1);
    if (!packed || !send_message(TTG_LAUNCHER_RECORDING, operation, packed, ttg__result__pack(&recording, packed)))
        ttg_launcher_notice("the device time of %s is lost", operation);
    free(packed);
}

void ttg_launcher_add_launch(const struct ttgrid_result *result, const char *operation, const char *caller, bool raised)
{
    const enum ttgrid_level lowest = getenv(TTG_RUN_NOTES) ? TTGRID_NOTE : TTGRID_WARNING;
    for (const struct ttgrid_finding *finding = result->findings; finding && !raised; finding = finding->next)
        if (ttgrid_finding_level(finding) >= lowest)
            send_finding(finding, operation, caller);
    for (const struct ttg_program_record *record = result->programs; record; record = record->next)
        if (record->message->timed || record->message->trace.len > 0 || record->message->report.len > 0)
            send_recording(record->message, operation ? operation : "program");
}

void ttg_launcher_add_row(const json_t *row)
{
    char *text = json_dumps(row, JSON_COMPACT);
    if (!text || !send_message(TTG_LAUNCHER_ROW, text, NULL, 0))
        ttg_launcher_notice("--ops-csv lacks some launches");
    free(text);
}
