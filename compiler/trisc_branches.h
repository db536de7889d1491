/* A chip takes a different branch of `#if TRISC_UNPACK ... #elif TRISC_PACK` on each of its processors. The one thread
 * that plays them all can take only the first. */
#pragma once
#include <stdio.h>

/* Writes directives that make the compiler stop at each such `#elif` in the file `source`, which holds `text`. */
void ttg_refuse_trisc_branches(FILE *unit, const char *source, const char *text);
