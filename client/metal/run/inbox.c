#include "client/metal/run/inbox.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "chip/array.h"
#include "client/metal/run/environment.h"
#include "client/metal/run/tally.h"

enum { CHUNK_BYTES = 65536 };

/* Only a process that is stopped in the middle of a message makes the reader wait. */
static const struct timeval patience = {.tv_sec = 10};

enum ttgrid_status ttg_inbox_open(struct ttg_inbox *inbox)
{
    *inbox = (struct ttg_inbox){
        .listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
        .notices = json_object(),
        .findings = json_object(),
        .times = json_object(),
        .table.columns = json_object(),
    };
    /* Given no name, the kernel picks an abstract one, which leaves no file behind. */
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (inbox->listener < 0 || bind(inbox->listener, (struct sockaddr *)&address, sizeof address.sun_family) < 0 ||
        listen(inbox->listener, SOMAXCONN) < 0 ||
        getsockname(inbox->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) < 0)
        return ttg_fail(TTGRID_UNAVAILABLE, "cannot open a socket for the findings: %s", strerror(errno));
    snprintf(inbox->name, sizeof inbox->name, "%.15s", address.sun_path + 1);
    return inbox->notices && inbox->findings && inbox->times && inbox->table.columns ? TTGRID_OK : ttg_no_memory();
}

void ttg_inbox_close(struct ttg_inbox *inbox)
{
    if (inbox->listener >= 0)
        close(inbox->listener);
    json_decref(inbox->notices);
    json_decref(inbox->findings);
    json_decref(inbox->times);
    json_decref(inbox->table.columns);
    if (inbox->table.backlog)
        fclose(inbox->table.backlog);
    if (inbox->timeline.out)
        fclose(inbox->timeline.out);
    ttg_command_report_free(inbox->report);
}

static json_int_t number_at(const json_t *row, size_t column)
{
    return json_integer_value(json_array_get(row, column));
}

static void add_at(json_t *row, size_t column, json_int_t amount)
{
    json_integer_set(json_array_get(row, column), number_at(row, column) + amount);
}

static void take_notice(struct ttg_inbox *inbox, const char *text)
{
    if (!json_object_get(inbox->notices, text))
        fprintf(stderr, "ttgrid-run: %s\n", text);
    json_object_set_new_nocheck(inbox->notices, text, json_true());
}

static void take_time(struct ttg_inbox *inbox, const char *operation, const Ttg__Result *run)
{
    if (!json_object_get(inbox->times, operation))
        json_object_set_new_nocheck(inbox->times, operation, json_pack("[ii]", 0, 0));
    add_at(json_object_get(inbox->times, operation), 0, 1);
    add_at(json_object_get(inbox->times, operation), 1, (json_int_t)run->device_cycles);
}

static void take_findings(struct ttg_inbox *inbox, const struct ttg_launch_record *launch, json_t *new_ones)
{
    for (size_t i = 0; i < json_array_size(launch->findings); i++) {
        json_t *entry = ttg_tally_add(inbox->findings, launch, json_array_get(launch->findings, i));
        /* Once a bad value has been made, every operation that passes it on has a note. */
        const bool passes_on =
            ttg_is_bad_value(ttg_text_at(entry, "code")) && strcmp(ttg_text_at(entry, "level"), "note") == 0;
        if (!entry)
            take_notice(inbox, "memory ran out, so some findings are lost");
        else if (ttg_number_at(entry, "count") == 1 && !passes_on)
            json_array_append(new_ones, entry);
    }
}

static void take_launch(struct ttg_inbox *inbox, const char *record, const char *packed, size_t size)
{
    json_t *members = json_loads(record, 0, NULL), *new_findings = json_array();
    Ttg__Result *run = ttg__result__unpack(NULL, size, (const uint8_t *)packed);
    struct ttg_launch_record launch = {.run = run};
    /* Otherwise its sender was killed. */
    if (run &&
        json_unpack(members, "[i I s s i s s b o]", &launch.process, &launch.number, &launch.operation, &launch.file,
                    &launch.line, &launch.inputs, &launch.outputs, &launch.raised, &launch.findings) == 0) {
        take_findings(inbox, &launch, new_findings);
        if (run->timed)
            take_time(inbox, launch.operation, run);
        if (inbox->report && !ttg_command_report_add(inbox->report, &launch, new_findings))
            take_notice(inbox, "memory ran out, so the report lacks some launches");
        if (inbox->timeline.out)
            ttg_timeline_append(&inbox->timeline, run->trace);
        if (inbox->timeline.failed)
            take_notice(inbox, "memory ran out, so the trace lacks some events");
    }
    ttg__result__free_unpacked(run, NULL);
    json_decref(new_findings);
    json_decref(members);
}

static void take_message(struct ttg_inbox *inbox, const char *message, size_t size)
{
    const char *name = message + 1, *name_end = size > 1 ? memchr(name, '\0', size - 1) : NULL;
    if (!name_end)
        return;
    const size_t rest = size - (size_t)(name_end + 1 - message);
    if (message[0] == TTG_LAUNCHER_NOTICE)
        take_notice(inbox, name);
    else if (message[0] == TTG_LAUNCHER_LAUNCH)
        take_launch(inbox, name, name_end + 1, rest);
    else if (message[0] == TTG_LAUNCHER_ROW && inbox->table.backlog && !ttg_ops_table_add(&inbox->table, name))
        take_notice(inbox, "--ops-csv lacks some launches");
}

static void read_message(struct ttg_inbox *inbox, int sender)
{
    /* Any user can connect to an abstract socket. */
    struct ucred peer;
    if (getsockopt(sender, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) < 0 || peer.uid != geteuid())
        return;
    setsockopt(sender, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    char *message = NULL;
    size_t size = 0;
    ssize_t got = -1;
    while (TTG_GROW(message, size, CHUNK_BYTES) &&
           (got = TEMP_FAILURE_RETRY(read(sender, message + size, CHUNK_BYTES))) > 0)
        size += (size_t)got;
    if (got == 0)
        take_message(inbox, message, size);
    else
        take_notice(inbox, "a finding or a recording was lost on its way from the command");
    free(message);
}

void ttg_inbox_read(struct ttg_inbox *inbox)
{
    for (int sender; (sender = accept4(inbox->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0; close(sender))
        read_message(inbox, sender);
}

static void print_time(const char *operation, json_int_t launches, json_int_t cycles, double clock_ghz)
{
    fprintf(stderr, "  %8" JSON_INTEGER_FORMAT " %14" JSON_INTEGER_FORMAT " %12.1f  %s\n", launches, cycles,
            (double)cycles / clock_ghz / 1000, operation);
}

void ttg_inbox_print_times(const struct ttg_inbox *inbox, double clock_ghz)
{
    if (json_object_size(inbox->times) == 0)
        return;
    fprintf(stderr, "ttgrid-run: estimated device time\n  %8s %14s %12s  operation\n", "launches", "cycles",
            "microseconds");
    json_int_t launches = 0, cycles = 0;
    const char *operation;
    const json_t *row;
    json_object_foreach(inbox->times, operation, row)
    {
        print_time(operation, number_at(row, 0), number_at(row, 1), clock_ghz);
        launches += number_at(row, 0);
        cycles += number_at(row, 1);
    }
    print_time("(all)", launches, cycles, clock_ghz);
}
