/* Every name of the compute API, in a case with its result. names.c and the three kernels here each read this list.
 *
 * A case is LANGUAGES(expected, statements). ALL is C and both generations of C++, and CXX is the last two. Each
 * starts on a core of its own in a DST cycle, with tiles 0 to 3 of A in those slots and the units set up to copy, so a
 * missing init is a finding. It ends by packing the slot `shown`, whose value at (r, c) must be `expected`.
 *
 * Tile 3 of A is a shuffle of larger numbers. Tile 1 of B is all ones, and tiles 2 and 3 hold their row numbers. */

/* clang-format off */
#include "formats.h"
#include "matrix.h"
#include "layouts.h"
#include "elementwise.h"
#include "routines.h"
/* clang-format on */
