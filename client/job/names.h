/* Matching what people type against a list of names. Lists end with NULL. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Returns the index of the match, or -1. */
int ttg_find_name(const char *typed, const char *const *names);

/* Returns the name that typed is probably a slip for, or NULL. */
const char *ttg_nearest_name(const char *typed, const char *const *names);

/* Writes "did you mean "x"?" if a name is near, else "expected a, b or c". Returns buffer. */
const char *ttg_advise_name(const char *typed, const char *const *names, char *buffer, size_t size);
