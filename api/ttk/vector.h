/* The vector unit, an instruction at a time. Math and the packer may both use it.
 *
 * The worker only lists what it is given, since whether a product fuses with a sum depends on what comes later. It runs
 * the list when the function ends, or before the processor's next compute call. */
#pragma once
#include "ttk/common.h"

/* One Tensix instruction. Those that only order the units do nothing, and one that is not modelled is `unsupported`. */
TTK_API void ttk_vector_instruction(uint32_t word);

TTK_API void ttk_vector_seed(uint32_t seed);

/* Returns whether a function has an init that takes no arguments, and calls it if `runs`. */
typedef bool ttk_own_init(bool runs);

/* These enclose one SFPU function or init, so that findings can name it. `caller` and `file` are the
 * __PRETTY_FUNCTION__ and __FILE__ of its API call. `own_init` may be NULL. */
enum ttk_vector_role { TTK_VECTOR_FUNCTION, TTK_VECTOR_INIT };
TTK_API void ttk_vector_begin(enum ttk_vector_role role, const char *caller, const char *file, ttk_own_init *own_init);
TTK_API void ttk_vector_end(void);

/* Returns true if it has listed what that function would, for these arguments. Otherwise the caller runs the function,
 * and then calls the second. */
enum { TTK_VECTOR_REPEAT_ARGUMENTS = 5 };
TTK_API bool ttk_vector_repeat(uintptr_t function, const uint32_t arguments[TTK_VECTOR_REPEAT_ARGUMENTS]);
TTK_API void ttk_vector_has_run(void);

/* ---- SFPI, whose vectors live in no fixed register ---- */

/* Below 2^32 it is that word in every lane. Anything else stands for the result of an earlier operation. */
typedef uint64_t ttk_vector;
#define TTK_NO_VECTOR ((ttk_vector)1 << 32)

/* The operands are a, b and c, and m is the mode. Where the instruction has a mode, m is that. */
enum ttk_sfpi_operation {
    TTK_SFPI_LOAD,      /* from address a; m is the format plus 16 times the address mode */
    TTK_SFPI_STORE,     /* a to address b; likewise */
    TTK_SFPI_READ,      /* register m */
    TTK_SFPI_WRITE,     /* a to register m */
    TTK_SFPI_CONFIGURE, /* a to the constant m, for ttk_sfpi_configure */
    TTK_SFPI_RANDOM,

    TTK_SFPI_MULTIPLY,
    TTK_SFPI_ADD,
    TTK_SFPI_NEGATE,
    TTK_SFPI_MAD,
    TTK_SFPI_PRESSURE, /* m is 1 where registers become scarce, and 0 where that is undone */

    TTK_SFPI_INTEGER_ADD,
    TTK_SFPI_INTEGER_SUBTRACT,
    TTK_SFPI_AND,
    TTK_SFPI_OR,
    TTK_SFPI_XOR,
    TTK_SFPI_SHIFT,
    TTK_SFPI_LEADING_ZEROS,
    TTK_SFPI_MUL24,

    TTK_SFPI_EXPONENT,
    TTK_SFPI_MANTISSA,
    TTK_SFPI_SET_EXPONENT,
    TTK_SFPI_ADD_EXPONENT,
    TTK_SFPI_SET_MANTISSA,
    TTK_SFPI_COPY_SIGN,
    TTK_SFPI_ABS,
    TTK_SFPI_CAST,
    TTK_SFPI_ROUND, /* a, scaled down by b if it is an integer; m is the conversion plus 16 times the rounding */
    TTK_SFPI_APPROXIMATE,
    TTK_SFPI_EXTREME, /* the minimum, but the maximum in those groups of 8 lanes that have a bit in m */

    TTK_SFPI_TRIPLE,    /* three operands for one of the next three */
    TTK_SFPI_LUT8,      /* of a, by the triple b */
    TTK_SFPI_LUT,       /* of a, by the triples b and c */
    TTK_SFPI_TRANSPOSE, /* result m, of the triple a and of b */
    TTK_SFPI_SHIFT_LANES,

    TTK_SFPI_ORDER_MASK, /* all ones where a < b by sign and magnitude */

    /* Conditions, which m inverts. */
    TTK_SFPI_FLOAT_LESS,
    TTK_SFPI_INTEGER_LESS,
    TTK_SFPI_EQUAL,
    TTK_SFPI_BOTH,
    TTK_SFPI_EITHER,

    /* For ttk_sfpi_predicate. */
    TTK_SFPI_PUSH,
    TTK_SFPI_NARROW, /* to the lanes where a holds */
    TTK_SFPI_ELSE,
    TTK_SFPI_POP, /* a levels */

    TTK_SFPI_OPERATIONS
};
enum { TTK_SFPI_MODE = 256 };

/* `code` is an operation plus TTK_SFPI_MODE times m. */
TTK_API ttk_vector ttk_sfpi(uint32_t code, ttk_vector a, ttk_vector b, ttk_vector c);
TTK_API void ttk_sfpi_predicate(enum ttk_sfpi_operation operation, ttk_vector a);
TTK_API void ttk_sfpi_configure(uint32_t constant, ttk_vector a);
/* What a variable holds once the enabled lanes have taken the new value. */
TTK_API ttk_vector ttk_sfpi_assign(ttk_vector old_value, ttk_vector new_value);
