/* Reading the data out of a report. */
#pragma once
#include <jansson.h>

#include "tests/support/support.h"

/* The data of each program, as an array. Fails the test unless all is valid JSON and UTF-8, with no markup in it. */
json_t *programs_of(const char *page);
/* For a page of one program. */
json_t *program_of(const char *page);

/* These fail the test if the member is missing. */
json_t *member(json_t *object, const char *key);
int64_t integer(json_t *object, const char *key);
const char *text(json_t *object, const char *key);

static inline int64_t integer_at(json_t *array, size_t index)
{
    return json_integer_value(json_array_get(array, index));
}

/* Adds up packed spans of `width` numbers each, by activity. Returns the cycles of all. */
int64_t add_spans(json_t *time, json_t *spans, size_t width, int64_t *by_activity);
/* Every track's spans add up to its totals, and the critical path to the whole run. */
void assert_totals_hold(json_t *time);
