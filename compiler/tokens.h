/* As much of C++'s lexer as the builder needs. Comments count as blanks. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* A word, a number, a quoted literal or one other character. At the end of the text its length is 0. */
struct ttg_token {
    const char *text;
    int length;
};

/* The first token follows {text, 0}. The first of these passes over directives. */
struct ttg_token ttg_next_token(struct ttg_token last);
struct ttg_token ttg_next_written_token(struct ttg_token last);
bool ttg_token_is(struct ttg_token token, const char *text);

/* Of the identifier that starts the text, or 0. */
size_t ttg_identifier_length(const char *text);

/* Writes any text as a string literal. */
void ttg_write_quoted(FILE *file, const char *text);
