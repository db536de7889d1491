/* The daemon traces one program at a time. These join several, each starting when the last one ended.
 * A tree of a whole trace would take many times the trace's size, so they parse one event at a time. */
#include "client/lib/traces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "chip/array.h"

/* What is left of one program's list of events. */
struct part {
    const char *at, *end;
    double delay;  /* when the program starts */
    json_t *event; /* the one before `at`; NULL at the end of the list, or if memory ran out */
};

/* Its `at` is NULL if the trace has no list. */
static struct part part_of(ProtobufCBinaryData trace)
{
    const char *list = trace.len > 0 ? memchr(trace.data, '[', trace.len) : NULL;
    return list ? (struct part){.at = list + 1, .end = (const char *)trace.data + trace.len} : (struct part){0};
}

static void advance(struct ttg_joined_trace *join, struct part *part)
{
    json_decref(part->event);
    part->event = NULL;
    while (part->at < part->end && *part->at != '{' && *part->at != ']')
        part->at++;
    if (part->at == part->end || *part->at == ']')
        return;
    json_error_t parsed;
    part->event = json_loadb(part->at, (size_t)(part->end - part->at), JSON_DISABLE_EOF_CHECK, &parsed);
    if (part->event)
        part->at += parsed.position;
    else
        join->failed = true;
}

static void write_event(struct ttg_joined_trace *join, const json_t *event)
{
    fputs(join->has_events ? ",\n" : "\n", join->out);
    join->has_events = true;
    /* A full disk is the stream's error, and is the caller's to report. */
    join->failed |= json_dumpf(event, join->out, JSON_COMPACT | JSON_REAL_PRECISION(13)) != 0 && !ferror(join->out);
}

/* Moves an event later, and returns when it ends. */
static double delay_event(json_t *event, const char *time_key, double delay)
{
    json_t *time = json_object_get(event, time_key);
    double start = json_number_value(time) + delay;
    bool whole = json_is_integer(time) && start == trunc(start);
    if (time)
        json_object_set_new(event, time_key, whole ? json_integer((json_int_t)start) : json_real(start));
    return start + json_number_value(json_object_get(event, "dur"));
}

void ttg_timeline_append(struct ttg_joined_trace *join, ProtobufCBinaryData trace)
{
    struct part part = part_of(trace);
    if (!part.at)
        return;
    if (join->programs == 0)
        fwrite(trace.data, 1, (size_t)(part.at - (const char *)trace.data), join->out);
    part.delay = join->end;
    for (advance(join, &part); part.event; advance(join, &part)) {
        join->end = fmax(join->end, delay_event(part.event, "ts", part.delay));
        /* Flow events pair up by id, which each program counts from its own start. */
        json_t *id = json_object_get(part.event, "id");
        json_integer_set(id, json_integer_value(id) + ((json_int_t)join->programs << 32));
        write_event(join, part.event);
    }
    join->programs++;
}

void ttg_timeline_finish(struct ttg_joined_trace *join) { fputs("\n]}\n", join->out); }

static int compare_issuers(const json_t *a, const json_t *b)
{
    json_int_t x = json_integer_value(json_object_get(a, "sx")) - json_integer_value(json_object_get(b, "sx"));
    json_int_t y = json_integer_value(json_object_get(a, "sy")) - json_integer_value(json_object_get(b, "sy"));
    if (x != 0 || y != 0)
        return (x != 0 ? x : y) < 0 ? -1 : 1;
    const char *first = json_string_value(json_object_get(a, "proc")),
               *second = json_string_value(json_object_get(b, "proc"));
    return first && second ? strcmp(first, second) : 0;
}

/* The next event of the issuer that comes first, for the caller to release. NULL if no event is left. */
static json_t *first_issuer(const struct part *parts, size_t count)
{
    json_t *first = NULL;
    for (const struct part *part = parts; part < parts + count; part++)
        if (part->event && (!first || compare_issuers(part->event, first) < 0))
            first = part->event;
    return json_incref(first);
}

/* tt-npe wants events by core, processor and time. Each program's already are, so the lists are merged. */
static void join_noc_traces(struct ttg_joined_trace *join, const ProtobufCBinaryData *traces, size_t count)
{
    struct part *parts = calloc(count, sizeof *parts);
    if ((join->failed = !parts))
        return;
    for (size_t i = 0; i < count; i++) {
        parts[i] = part_of(traces[i]);
        parts[i].delay = join->end;
        struct part ahead = parts[i];
        for (advance(join, &ahead); ahead.event; advance(join, &ahead))
            join->end = fmax(join->end, delay_event(ahead.event, "timestamp", ahead.delay));
        advance(join, &parts[i]);
    }
    fputc('[', join->out);
    for (json_t *issuer; (issuer = first_issuer(parts, count)) != NULL; json_decref(issuer)) {
        for (struct part *part = parts; part < parts + count; part++) {
            for (; part->event && compare_issuers(part->event, issuer) == 0; advance(join, part)) {
                delay_event(part->event, "timestamp", part->delay);
                write_event(join, part->event);
            }
        }
    }
    fputs("\n]\n", join->out);
    free(parts);
}

bool ttg_write_joined_trace(FILE *out, const struct ttgrid_result *result, enum ttgrid_rendering rendering)
{
    const bool is_noc = rendering == TTGRID_AS_NOC_TRACE;
    struct ttg_joined_trace join = {.out = out};
    ProtobufCBinaryData *traces = NULL;
    size_t count = 0;
    for (const struct ttg_program_record *record = result->programs; record && !join.failed; record = record->next) {
        const ProtobufCBinaryData trace = is_noc ? record->message->noc_trace : record->message->trace;
        if (part_of(trace).at && !(join.failed = !TTG_GROW(traces, count, 1)))
            traces[count++] = trace;
    }
    if (count == 1) {
        fwrite(traces[0].data, 1, traces[0].len, out);
    } else if (count > 1 && !join.failed && is_noc) {
        join_noc_traces(&join, traces, count);
    } else if (count > 1 && !join.failed) {
        for (size_t i = 0; i < count; i++)
            ttg_timeline_append(&join, traces[i]);
        ttg_timeline_finish(&join);
    }
    free(traces);
    return !join.failed;
}
