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
#include "client/metal/run/launch_record.h"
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

static json_t *finding_json(const struct ttgrid_finding *finding, const char *operation)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    struct ttgrid_finding alone = {.message = finding->message};
    ttg_write_rendering(out, &(struct ttgrid_result){.findings = &alone}, TTGRID_AS_TEXT_WITH_NOTES);
    const char *file = operation;
    uint32_t line = 0;
    ttgrid_finding_site_at(finding, 0, &file, &line, NULL);
    char place[TTG_ERROR_MAX];
    snprintf(place, sizeof place, "%s:%u", file, line);
    json_t *json = fclose(out) != 0 ? NULL
                                    : json_pack("{ss ss so so so}", "code", finding->message->code, "level",
                                                finding->message->level, "place", ttg_json_text(place), "message",
                                                ttg_json_text(finding->message->message), "text", ttg_json_text(text));
    free(text);
    return json;
}

static json_t *findings_json(const struct ttgrid_result *result, const struct ttg_launch_note *note)
{
    const enum ttgrid_level lowest = getenv(TTG_RUN_NOTES) ? TTGRID_NOTE : TTGRID_WARNING;
    json_t *findings = json_array();
    for (const struct ttgrid_finding *finding = result->findings; finding; finding = finding->next)
        if (ttgrid_finding_level(finding) >= lowest || ttg_is_bad_value(finding->message->code))
            json_array_append_new(findings, finding_json(finding, note->operation));
    /* Such as a compile error. */
    if (note->fault && json_array_size(findings) == 0)
        json_array_append_new(findings,
                              json_pack("{ss ss ss ss so}", "code", "", "level", "error", "place", "", "message",
                                        "The program could not be run.", "text", ttg_json_text(note->fault)));
    return findings;
}

static bool send_launch(const struct ttg_launch_note *note, json_t *findings, const Ttg__Result *run)
{
    json_t *record =
        json_pack("[i I o o i s s b O]", (int)getpid(), (json_int_t)note->number,
                  ttg_json_text(note->operation[0] ? note->operation : "a program"), ttg_json_text(note->file),
                  (int)note->line, note->inputs, note->outputs, note->fault != NULL, findings);
    char *text = json_dumps(record, JSON_COMPACT);
    uint8_t *packed = malloc(ttg__result__get_packed_size(run) + 1);
    const bool sent = text && packed && send_message(TTG_LAUNCHER_LAUNCH, text, packed, ttg__result__pack(run, packed));
    free(packed);
    free(text);
    json_decref(record);
    return sent;
}

void ttg_launcher_add_launch(const struct ttgrid_result *result, const struct ttg_launch_note *note)
{
    Ttg__Result run = TTG__RESULT__INIT;
    for (const struct ttg_program_record *record = result->programs; record; record = record->next)
        run = *record->message;
    run.n_findings = run.n_findings_left_out = 0;
    json_t *findings = findings_json(result, note);
    const bool is_recorded = run.timed || run.trace.len > 0 || run.report.len > 0;
    if ((is_recorded || json_array_size(findings) > 0) && !send_launch(note, findings, &run)) {
        for (size_t i = 0; i < json_array_size(findings) && !note->fault; i++)
            fputs(ttg_text_at(json_array_get(findings, i), "text"), stderr);
        if (is_recorded)
            ttg_launcher_notice("the device time of a launch is lost");
    }
    json_decref(findings);
}

void ttg_launcher_add_row(const json_t *row)
{
    char *text = json_dumps(row, JSON_COMPACT);
    if (!text || !send_message(TTG_LAUNCHER_ROW, text, NULL, 0))
        ttg_launcher_notice("--ops-csv lacks some launches");
    free(text);
}
