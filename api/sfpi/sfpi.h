// SFPI, the language of the vector unit. Each operation is one call that the worker lists (ttk/vector.h).
#pragma once
#include <ttgrid_sfpi/builtins.h>
#include <ttgrid_sfpi/conversions.h>
#include <ttgrid_sfpi/functions.h>
#include <ttgrid_sfpi/registers.h>
#include <ttgrid_sfpi/tables.h>

// Later releases' compilers have deleted them.
#if !defined(TTGRID_TREE) || TTGRID_RELEASE < 800
#include <ttgrid_sfpi/older_names.h>
#endif
