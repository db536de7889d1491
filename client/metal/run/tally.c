#include "client/metal/run/tally.h"

#include <string.h>

enum { LATER_SOURCES_LISTED = 10 };

json_t *ttg_tally_add(json_t *tally, const struct ttg_launch_record *launch, json_t *finding)
{
    json_t *caller = launch->file[0] ? json_sprintf("%s:%d", launch->file, launch->line) : json_string("");
    /* The text has addresses and counts that differ from one launch to the next. A bad value is its caller's doing. */
    const bool by_caller = launch->raised || ttg_is_bad_value(ttg_text_at(finding, "code"));
    json_t *key = caller ? json_sprintf("%d %s %s %s %s", launch->raised, ttg_text_at(finding, "level"),
                                        ttg_text_at(finding, "code"), ttg_text_at(finding, "place"),
                                        by_caller ? json_string_value(caller) : "")
                         : NULL;
    json_t *entry = json_object_get(tally, json_string_value(key));
    if (key && !entry) {
        entry = json_pack("{ss sO sI si sb}", "operation", launch->operation, "caller", caller, "launch",
                          launch->number, "count", 0, "raised", launch->raised);
        json_object_update_missing(entry, finding);
        if (json_object_set_new(tally, json_string_value(key), entry) != 0)
            entry = NULL;
    }
    ttg_add_at(entry, "count", 1);
    json_decref(key);
    json_decref(caller);
    return entry;
}

static void print_source(const char *before, const json_t *entry, const char *after)
{
    const char *caller = ttg_text_at(entry, "caller");
    fprintf(stderr, "%s%s%s%s%s", before, ttg_text_at(entry, "operation"), caller[0] ? ", called at " : "", caller,
            after);
}

static bool is_left_to_print(const json_t *entry)
{
    return !json_is_true(json_object_get(entry, "raised")) && !ttg_is_bad_value(ttg_text_at(entry, "code"));
}

void ttg_tally_print(const json_t *tally)
{
    const char *key;
    const json_t *entry;
    size_t count = 0;
    json_object_foreach((json_t *)tally, key, entry) count += is_left_to_print(entry);
    if (count > 0)
        fprintf(stderr, "ttgrid-run: %zu finding%s did not raise:\n", count, count == 1 ? "" : "s");
    json_object_foreach((json_t *)tally, key, entry)
    {
        if (!is_left_to_print(entry))
            continue;
        fputs(ttg_text_at(entry, "text"), stderr);
        print_source("  first seen in ", entry, "\n");
        if (ttg_number_at(entry, "count") > 1)
            fprintf(stderr, "  found %" JSON_INTEGER_FORMAT " times in all\n", ttg_number_at(entry, "count"));
    }
}

static void print_bad_value(const char *heading, const json_t *entry)
{
    fprintf(stderr, "ttgrid-run: %s launch %" JSON_INTEGER_FORMAT, heading, ttg_number_at(entry, "launch"));
    print_source(", ", entry, ":\n");
    fputs(ttg_text_at(entry, "text"), stderr);
}

/* A note is of a program whose inputs were not finite either. It matters only if nothing before it explains that. */
void ttg_tally_print_bad_values(const json_t *tally)
{
    const char *key;
    const json_t *entry, *unexplained = NULL;
    size_t sources = 0;
    json_object_foreach((json_t *)tally, key, entry)
    {
        if (!ttg_is_bad_value(ttg_text_at(entry, "code")))
            continue;
        if (strcmp(ttg_text_at(entry, "level"), "note") == 0)
            unexplained = unexplained || sources > 0 ? unexplained : entry;
        else if (++sources == 1)
            print_bad_value("the first bad value came from", entry);
        else if (sources <= 1 + LATER_SOURCES_LISTED)
            print_source(sources == 2 ? "ttgrid-run: later, so did one from each of these:\n  " : "  ", entry, "\n");
    }
    if (sources > 1 + LATER_SOURCES_LISTED)
        fprintf(stderr, "  and %zu more\n", sources - 1 - LATER_SOURCES_LISTED);
    if (sources == 0)
        fputs("ttgrid-run: found no operation whose inputs were finite and whose output was not\n", stderr);
    if (unexplained)
        print_bad_value("+inf or NaN first left", unexplained);
}
