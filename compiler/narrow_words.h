/* Respells C++ so that long, size_t and their kin have 32 bits, as on the chip. No host compiler has an option for
 * that. */
#pragma once
#include <stdio.h>

#include "compiler/tokens.h"

struct ttg_respelling {
    /* Gets a header's name with its quotes or brackets. Returns a path to include in its place, or NULL. */
    const char *(*replace_header)(void *context, struct ttg_token name);
    void *context;

    /* Out, and only ever set. */
    bool narrowed;
    bool unsafe; /* the text compares with a constant of the host's library that no 32-bit value equals */
};

/* Every line keeps its number. */
void ttg_narrow_words(struct ttg_respelling *respelling, const char *text, FILE *out);
