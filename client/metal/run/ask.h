/* Putting a question to another program. */
#pragma once
#include "client/metal/run/paths.h"

/* The last line that it prints, since a start-up file may print too. Returns false if it fails or prints nothing.
 * words and assignments, which are for its environment, end with NULL. */
bool ttg_ask(char *const *words, char *const *assignments, char answer[PATH_MAX]);
