/* How clients join the pages of several programs. A page is a viewer that is the same for all programs, then one
 * element of data that runs to its end. The viewer shows as many such elements as follow it. */
#pragma once
#include <stdio.h>
#include <string.h>

/* The start of that element's tag, which is nowhere else in a page. Attributes may be added after it. */
#define TTG_REPORT_DATA_TAG "<script type=\"application/json\""

/* Writes the element's JSON and its end, and returns how many bytes that took. With no '<' in it, nothing in the data
 * can end the element early. JSON has that character only inside strings. */
static inline size_t ttg_write_report_data(FILE *out, const char *json)
{
    static const char escape[] = "\\u003c", end[] = "</script>\n";
    size_t bytes = 0;
    while (*json) {
        const size_t plain = strcspn(json, "<");
        bytes += fwrite(json, 1, plain, out);
        for (json += plain; *json == '<'; json++)
            bytes += fwrite(escape, 1, sizeof escape - 1, out);
    }
    return bytes + fwrite(end, 1, sizeof end - 1, out);
}
