#include "tests/report/page.h"

#include <string.h>

#include "analysis/timing/timeline.h"
#include "proto/wire/report_page.h"

static void release(void *json) { json_decref(json); }

json_t *programs_of(const char *page)
{
    json_t *programs = test_defer(release, json_array());
    cr_assert_eq(strncmp(page, "<!doctype html>", strlen("<!doctype html>")), 0, "no page: %.80s", page);
    for (const char *at = page; (at = strstr(at, TTG_REPORT_DATA_TAG));) {
        const char *start = strchr(at, '>') + 1;
        at = strchr(start, '<');
        cr_assert_eq(strncmp(at, "</script>\n", strlen("</script>\n")), 0, "markup in the data: %.80s", at);
        json_error_t error;
        json_t *data = json_loadb(start, (size_t)(at - start), 0, &error);
        cr_assert_not_null(data, "%s", error.text);
        json_array_append_new(programs, data);
    }
    return programs;
}

json_t *program_of(const char *page)
{
    json_t *programs = programs_of(page);
    cr_assert_eq(json_array_size(programs), 1);
    return json_array_get(programs, 0);
}

json_t *member(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    cr_assert_not_null(value, "no member %s", key);
    return value;
}

int64_t integer(json_t *object, const char *key) { return json_integer_value(member(object, key)); }

const char *text(json_t *object, const char *key) { return json_string_value(member(object, key)); }

int64_t add_spans(json_t *time, json_t *spans, size_t width, int64_t *by_activity)
{
    json_t *kinds = json_object_get(time, "kinds");
    int64_t total = 0;
    for (size_t i = 0; i < json_array_size(spans); i += width) {
        i += integer_at(spans, i) < 0;
        json_t *kind = json_array_get(kinds, (size_t)integer_at(spans, i + 1));
        by_activity[json_integer_value(json_object_get(kind, "activity"))] += integer_at(spans, i);
        total += integer_at(spans, i);
    }
    return total;
}

void assert_totals_hold(json_t *time)
{
    json_t *tracks = member(time, "tracks");
    cr_assert_gt(json_array_size(tracks), 0);
    for (size_t i = 0; i < json_array_size(tracks); i++) {
        json_t *track = json_array_get(tracks, i), *totals = member(track, "cycles");
        int64_t cycles[TTG_ACTIVITIES] = {0};
        int64_t total = add_spans(time, member(track, "spans"), 2, cycles);
        cr_assert_eq(total, integer(track, "end") - integer(track, "start"), "track %zu", i);
        for (size_t activity = 0; activity < TTG_ACTIVITIES; activity++)
            cr_assert_eq(cycles[activity], integer_at(totals, activity), "track %zu, activity %zu", i, activity);
    }
    int64_t cycles[TTG_ACTIVITIES] = {0};
    cr_assert_eq(integer(time, "pathStart") + add_spans(time, member(time, "path"), 3, cycles),
                 integer(time, "cycles"));
}
