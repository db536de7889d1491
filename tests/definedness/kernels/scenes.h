/* What the test kernels can be told to do. One build of each then serves many trials. */
#pragma once

/* Ragged tensors have this many rows or columns. */
enum { RAGGED = 20 };

enum { CB_A, CB_B, CB_SPARE, CB_OUT = 16 };

/* How the reader fills a tile. */
enum fill {
    NOTHING,
    X,
    X_WITH_PADDING_CLEARED,
    HALF_OF_X,
    HALF_OF_X_THEN_MEMSET,
    HALF_OF_X_THEN_STORES,
    HALF_OF_X_THEN_SEMAPHORES,
    HALF_OF_X_THEN_INLINE_WRITES,
    HALF_OF_X_BY_MEMCPY,
    HALF_OF_X_BY_NOC,
    X_BY_NOC,
    ZEROS,
    ONES,
    ONES_IN_FIRST_ROW,
    ONES_IN_FIRST_COLUMN,
    SCALER,
    RAGGED_SCALER,
    ONES_IN_RAGGED_COLUMNS,
    ONES_IN_RAGGED_ROWS,
    MINUS_INFINITY_IN_PADDING,
};

/* What the compute kernel makes of the tiles in CB_A and CB_B. */
enum work {
    COPY,
    TRANSPOSE,
    ADD,
    MULTIPLY,
    ADD_ROW,
    ADD_COLUMN,
    ADD_TO_DST,
    MATMUL,
    SUM_ROWS,
    SUM_COLUMNS,
    SUM_ALL,
    MAX_ROWS,
    ADD_THEN_MAX_ROWS,
    SQUARE,
    FILL,
    MASK,
    WHERE,
    SFPU_MULTIPLY,
    WELFORD,
    WELFORD_RAGGED,
    ACCUMULATE,
    TILIZE,
    UNTILIZE,
    PACK_UNTILIZE,
};

/* What the scattering kernel does to its pages. */
enum scatter { WRITE, WRITE_LEFT_HALF, WRITE_RIGHT_HALF, UPDATE, UPDATE_AFTER_SIGNAL, WRITE_THEN_SIGNAL };
