/* Strings for JSON that is written straight to a stream, because a tree of it would be too slow or too large. */
#pragma once
#include <stdio.h>

/* Writes text in quotes. If it is not UTF-8, its bytes beyond ASCII become question marks. */
void ttg_json_text(FILE *out, const char *text);
