/* g++ 12 crashes on an alias template that reads a member of a parameter of class type, if the argument's own type is
 * not yet known. ttnn's kernel_lib/eltwise has such aliases. */
#pragma once
#include <stdio.h>

/* Copies preprocessed C++, line for line, with each such parameter declared `auto` and converted where it is used:
 *     template <Spec in> using Copy = Impl<in.cb>;
 *     template <auto in> using Copy = Impl<static_cast<Spec>(in).cb>; */
void ttg_rewrite_aliases(FILE *file, const char *text);
