/* Text in JSON. File names, source lines and prints are any bytes, and those that are not UTF-8 become '?'. */
#pragma once
#include <jansson.h>
#include <stdio.h>

/* Returns NULL if memory is short. */
json_t *ttg_json_text(const char *text);

/* For JSON that is written straight to a stream, because a tree of it would be too slow or too large. */
void ttg_json_write_text(FILE *out, const char *text);
