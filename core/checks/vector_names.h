/* Which init belongs to which SFPU function. Only their names say so, as in exp_tile and exp_tile_init. Each name is a
 * __PRETTY_FUNCTION__ or a row of ttk/sfpu_list.h, and may be NULL. */
#pragma once
#include <stdbool.h>

bool ttg_vector_is_init_name(const char *name);
/* Whether the name stands for one function. Any number may be called from kernel_main. */
bool ttg_vector_is_tile_name(const char *name);
bool ttg_vector_is_api_name(const char *name);

/* Whether both have one stem, such as "exp". */
bool ttg_vector_same_stem(const char *a, const char *b);
/* Whether the second stem is the first with further words, as topk_merge is to topk. */
bool ttg_vector_stem_extends(const char *shorter, const char *longer);

/* The place, among the init's template arguments, of the first that the function has with another value. Or -1. */
int ttg_vector_first_disagreement(const char *init, const char *function);

/* Whether it is one of ttk/sfpu_list.h, which work on each value alone. */
bool ttg_vector_is_elementwise(const char *name);
