/* Typed reads of a document's values. An absent value is no fault, and leaves the output as it was.
 * Numbers and flags may be written as strings, which is also how a command line's options arrive. */
#pragma once
#include "client/job/document.h"
#include "client/lib/names.h"

bool ttg_require(const struct ttg_json_node *node);

/* keys ends with NULL. If keys is NULL, any key is allowed. */
bool ttg_read_object(const struct ttg_json_node *node, const char *const *keys);
/* Sets *count to 0 for an absent list. */
bool ttg_read_list(const struct ttg_json_node *node, size_t limit, size_t *count);

bool ttg_read_string(const struct ttg_json_node *node, const char **value);
bool ttg_read_flag(const struct ttg_json_node *node, bool *value);
bool ttg_read_real(const struct ttg_json_node *node, double *value);
bool ttg_read_integer(const struct ttg_json_node *node, int64_t min, int64_t max, int64_t *value);
bool ttg_read_u32(const struct ttg_json_node *node, uint32_t *value);
/* Sets *index to the value's place among names, which ends with NULL. */
bool ttg_read_choice(const struct ttg_json_node *node, const char *const *names, int *index);

/* Reads [1, 2], "1,2", "1x2" or a lone number: from min_count to max_count integers, each from min to max. */
bool ttg_read_integers(const struct ttg_json_node *node, size_t min_count, size_t max_count, int64_t min, int64_t max,
                       int64_t *values, size_t *count);

/* Reads a path, and makes it relative to the job file's folder. The caller frees it. */
bool ttg_read_path(const struct ttg_json_node *node, char **path);
