/* Loading a value may round a float, and may change nothing else. These refuse the rest, and say what to do. */
#pragma once
#include "client/lib/spec.h"

/* No smaller magnitude becomes infinite in any dtype. */
#define TTG_SAFE_MAGNITUDE 0x1p127f

/* Where the values came from. Floats that happen to be whole numbers are still floats, and are rounded. */
enum ttg_origin { TTG_FROM_FLOATS, TTG_FROM_INTEGERS };

/* An integer as a double. One of more than 53 bits comes out as a neighbour that no dtype holds either. */
double ttg_integer_as_double(uint64_t magnitude, bool negative);

/* These judge each value alone, so that a file can be refused part by part. index is the element's, for messages. */
enum ttgrid_status ttg_check_element(enum ttgrid_dtype dtype, double value, enum ttg_origin origin, size_t index);
enum ttgrid_status ttg_check_float_elements(enum ttgrid_dtype dtype, const float *values, size_t count, size_t index);
enum ttgrid_status ttg_check_pad(enum ttgrid_dtype dtype, double pad);

/* Judges what the exponents that a block format shares do to all of a tensor's values. */
enum ttgrid_status ttg_check_blocks(const struct ttgrid_spec *spec, const float *values, enum ttg_origin origin);
