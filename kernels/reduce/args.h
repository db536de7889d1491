/* What the builders and the kernels of sum, mean, dot and softmax share.
 *
 * All of them work on lines. A line is the run of tiles that reduce together: a row of tiles, a column of tiles, or the
 * tiles at one place in each slice of an outer dimension. A core's runtime arguments are its first line and its count.
 */
#pragma once
#include <stdint.h>

enum {
    LINE_CB_IN,
    LINE_CB_OTHER,  /* dot's second operand, or the gatherer's staging area */
    LINE_CB_SCALER, /* ones, then ones that stop where the line's last tile does; on the SFPU, the result's mask */
    LINE_CB_OUT,
    LINE_CB_TERMS, /* products or exponentials, to be summed */
    LINE_CB_MAX,
    LINE_CB_RECIPROCAL,
    LINE_CB_CARRY,  /* a finished subtotal, on its way up a level */
    LINE_CB_LEVELS, /* the first of the running subtotals, one for each level */
};

enum line_axis { LINE_ALONG_W, LINE_ALONG_H, LINE_ALONG_OUTER };

enum {
    LINE_BLOCK = 4,  /* tiles in a DST cycle, which suits every DST */
    LINE_FAN_IN = 4, /* subtotals that make one subtotal of the next level */
    LINE_MAX_LEVELS = 12,
    LINE_STAGED_PAGES = 32, /* one for each value in a row of a tile */
};

/* Which pages a reader or a writer visits. */
struct line_walk {
    uint32_t address;
    uint32_t height, width; /* of the tensor, in elements */
    uint32_t length;        /* tiles in a line */
    uint32_t stride;        /* pages from one of them to the next */
    uint32_t repeats;       /* visits to each line */
    uint32_t burst;         /* tiles between barriers; it divides the size of the buffer */
};

/* Compile-time arguments. Those of the data-movement kernels are followed by each tensor's accessor. */

struct line_reader_args {
    struct line_walk walk;
    uint32_t axis;
    uint32_t pad_with_minus_infinity; /* beyond the end of a line; all other padding becomes 0 */
    uint32_t on_sfpu;
    uint32_t has_other, other_address;
};

struct line_gather_args {
    uint32_t address;
    uint32_t source_height, source_width; /* a width of 0 gives zeros */
    uint32_t height, width;
};

struct line_compute_args {
    uint32_t axis, length;
    uint32_t levels; /* of subtotals */
    uint32_t dst32;
    uint32_t on_sfpu;        /* the vector unit does all the arithmetic, in float32 */
    uint32_t scale;          /* sum: the float bits of the factor for each total, or 0 for none */
    uint32_t resident;       /* softmax: the line stays in L1 */
    uint32_t numeric_stable; /* softmax: the maximum is subtracted */
    uint32_t approximate;    /* softmax: exp is the chip's approximation */
};

#define LINE_WORDS(type) ((uint32_t)(sizeof(type) / sizeof(uint32_t)))
/* A kernel's compile-time arguments, as one of the structs above. */
#define LINE_ARGS(type) (*(const type *)ttk_compile_time_args(0, LINE_WORDS(type)))

static inline uint32_t line_min(uint32_t a, uint32_t b) { return a < b ? a : b; }
