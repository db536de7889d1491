/* The elementwise SFPU functions. Ids, C and C++ names, implementations, tests and the manual all derive from here.
 *
 * A row is X(name, tiles, scalars, type, formula). The formula sees the DST operands as x, y and z and the scalar
 * arguments as a, b and c. The type says how their bits are read and how the result is stored. */
#pragma once

/* clang-format off */

/* Called as name(dst, scalars...) with one tile, and as name(dst0, dst1, ..., dst_out, scalars...) with more. */
#define TTK_SFPU_REGULAR(X) \
    X(abs_tile,            1, 0, FLOAT, fabs(x)) \
    X(negative_tile,       1, 0, FLOAT, -x) \
    X(sign_tile,           1, 0, FLOAT, x > 0 ? 1 : x < 0 ? -1 : 0) \
    X(square_tile,         1, 0, FLOAT, x * x) \
    X(sqrt_tile,           1, 0, FLOAT, sqrt(x)) \
    X(rsqrt_tile,          1, 0, FLOAT, 1 / sqrt(x)) \
    X(recip_tile,          1, 0, FLOAT, 1 / x) \
    X(log_tile,            1, 0, FLOAT, log(x)) \
    X(tanh_tile,           1, 0, FLOAT, tanh(x)) \
    X(gelu_tile,           1, 0, FLOAT, gate(x, erfc(-x * M_SQRT1_2) / 2)) \
    X(silu_tile,           1, 0, FLOAT, gate(x, 1 / (1 + exp(-x)))) \
    X(relu_tile,           1, 0, FLOAT, x < 0 ? 0 : x) \
    X(hardsigmoid_tile,    1, 0, FLOAT, clamp(x / 6 + 0.5, 0, 1)) \
    X(eqz_tile,            1, 0, FLOAT, x == 0) \
    X(nez_tile,            1, 0, FLOAT, x != 0) \
    X(ltz_tile,            1, 0, FLOAT, x < 0) \
    X(lez_tile,            1, 0, FLOAT, x <= 0) \
    X(gtz_tile,            1, 0, FLOAT, x > 0) \
    X(gez_tile,            1, 0, FLOAT, x >= 0) \
    X(relu_max_tile,       1, 1, FLOAT, larger(smaller(x, a), 0)) \
    X(relu_min_tile,       1, 1, FLOAT, larger(x, a)) \
    X(leaky_relu_tile,     1, 1, FLOAT, x < 0 ? x * a : x) \
    X(add_unary_tile,      1, 1, FLOAT, x + a) \
    X(sub_unary_tile,      1, 1, FLOAT, x - a) \
    X(mul_unary_tile,      1, 1, FLOAT, x * a) \
    X(rsub_unary_tile,     1, 1, FLOAT, a - x) \
    X(unary_max_tile,      1, 1, FLOAT, larger(x, a)) \
    X(unary_min_tile,      1, 1, FLOAT, smaller(x, a)) \
    X(clamp_tile,          1, 2, FLOAT, clamp(x, a, b)) \
    X(softplus_tile,       1, 3, FLOAT, x * a > c ? x : b * log1p(exp(x * a))) \
    X(add_binary_tile,     2, 0, FLOAT, x + y) \
    X(sub_binary_tile,     2, 0, FLOAT, x - y) \
    X(mul_binary_tile,     2, 0, FLOAT, x * y) \
    X(div_binary_tile,     2, 0, FLOAT, x / y) \
    X(rsub_binary_tile,    2, 0, FLOAT, y - x) \
    X(binary_max_tile,     2, 0, FLOAT, larger(x, y)) \
    X(binary_min_tile,     2, 0, FLOAT, smaller(x, y))

/* Those whose arguments follow no rule. Each API layer spells out their calls. */
#define TTK_SFPU_IRREGULAR(X) \
    X(exp_tile,            1, 1, FLOAT, exp(x * a)) \
    X(sigmoid_tile,        1, 0, FLOAT, 1 / (1 + exp(-x))) \
    X(fill_tile,           0, 1, FLOAT, a) \
    X(mask_tile,           2, 0, FLOAT, y == 0 ? 0 : x) \
    X(mask_posinf_tile,    2, 0, FLOAT, y == 0 ? INFINITY : x) \
    X(where_tile,          3, 0, FLOAT, x != 0 ? y : z) \
    X(copy_dest_values,    1, 0, BITS,  x)

/* clang-format on */

#define TTK_SFPU_FUNCTIONS(X) TTK_SFPU_REGULAR(X) TTK_SFPU_IRREGULAR(X)

#define TTK_SFPU_ID(name, ...) TTK_SFPU_##name,
enum ttk_sfpu_function { TTK_SFPU_FUNCTIONS(TTK_SFPU_ID) TTK_SFPU_FUNCTION_COUNT };
#undef TTK_SFPU_ID
