#include "core/checks/vector_functions.h"

#include <ctype.h>
#include <string.h>

enum { WORMHOLE = TTG_ON_WORMHOLE, BLACKHOLE = 12, NARROW = 5, WIDE = 10, ALL = 15, BUT_NARROW_BLACKHOLE = 11 };

/* clang-format off */
#define BOTH(family) {TTG_FOR_##family, TTG_FOR_##family}
#define UNSURE {TTG_UNKNOWN_CONSTANTS, TTG_UNKNOWN_CONSTANTS}
#define ONE(stem, family, overwrites) {stem, TTG_ANY_VARIANT, BOTH(family), ALL, ALL, overwrites, false}
#define PLAIN(stem, overwrites) {stem, TTG_ANY_VARIANT, {TTG_NO_CONSTANTS}, 0, 0, overwrites, false}
#define STEPPING(stem, overwrites) {stem, TTG_ANY_VARIANT, {TTG_NO_CONSTANTS}, 0, 0, overwrites, true}
#define UNKNOWN(stem) {stem, TTG_ANY_VARIANT, UNSURE, ALL, 0, 0, false}
/* clang-format on */

/* A function that is not here needs nothing, or nothing is known of it. An approximation follows its accurate form. */
static const struct ttg_vector_function functions[] = {
    {"recip", TTG_ANY_VARIANT, BOTH(RECIPROCAL), ALL, WORMHOLE, WORMHOLE, false},
    ONE("rdiv", RECIPROCAL, WORMHOLE),
    ONE("div_binary", RECIPROCAL, ALL),
    ONE("addcdiv", RECIPROCAL, ALL),
    ONE("fmod_binary", RECIPROCAL, ALL),
    ONE("remainder_binary", RECIPROCAL, ALL),
    ONE("sigmoid", RECIPROCAL, BUT_NARROW_BLACKHOLE),
    {"sigmoid", TTG_APPROXIMATE, BOTH(QUICK_SIGMOID), ALL, ALL, 0, false},
    ONE("silu", RECIPROCAL, ALL),
    ONE("mish", RECIPROCAL, ALL),
    ONE("softsign", RECIPROCAL, ALL),
    ONE("snake_beta", RECIPROCAL, ALL),
    ONE("gelu_derivative", RECIPROCAL, ALL),
    ONE("digamma", RECIPROCAL, ALL),
    ONE("polygamma", RECIPROCAL, ALL),
    ONE("lgamma_stirling", RECIPROCAL, ALL),
    ONE("i1", RECIPROCAL, ALL),
    {"erf", TTG_ANY_VARIANT, BOTH(RECIPROCAL), ALL, WORMHOLE, ALL, false},
    {"erfc", TTG_ANY_VARIANT, BOTH(RECIPROCAL), WORMHOLE, WORMHOLE, WORMHOLE, false},
    {"atan2_binary", TTG_ANY_VARIANT, BOTH(RECIPROCAL), BUT_NARROW_BLACKHOLE, BUT_NARROW_BLACKHOLE, ALL, false},
    {"atan", TTG_ANY_VARIANT, {TTG_FOR_RECIPROCAL, TTG_UNKNOWN_CONSTANTS}, ALL, NARROW, ALL, false},
    {"tanhshrink", TTG_ANY_VARIANT, BOTH(RECIPROCAL), WIDE, WIDE, ALL, false},
    {"gelu", TTG_ANY_VARIANT, BOTH(RECIPROCAL), WIDE, WIDE, ALL, false},
    {"gelu", TTG_APPROXIMATE, BOTH(QUICK_GELU), ALL, ALL, ALL, false},
    {"exp", TTG_ANY_VARIANT, {TTG_FOR_EXP, TTG_FOR_RECIPROCAL}, ALL, NARROW, WIDE, false},
    {"exp", TTG_APPROXIMATE, BOTH(QUICK_EXP), ALL, ALL, 0, false},
    {"exp", TTG_UNCLAMPED, BOTH(UNCLAMPED_EXP), ALL, ALL, 0, false},
    {"exp2", TTG_ANY_VARIANT, BOTH(EXP2), WIDE, WIDE, WIDE, false},
    ONE("expm1", EXPM1, ALL),
    ONE("sinh", EXPM1, ALL),
    ONE("cosh", COSH, ALL),
    {"tanh", TTG_ANY_VARIANT, {TTG_FOR_TANH, TTG_FOR_PRECISE_TANH}, ALL, ALL, ALL, false},
    {"tanh", TTG_APPROXIMATE, BOTH(QUICK_TANH), ALL, ALL, 0, false},
    ONE("gelu_tanh", PRECISE_TANH, ALL),
    ONE("sqrt", ROOT, ALL),
    ONE("rsqrt", ROOT, ALL),
    {"asin", TTG_ANY_VARIANT, BOTH(ROOT), WIDE, WIDE, ALL, false},
    {"acos", TTG_ANY_VARIANT, BOTH(ROOT), WIDE, WIDE, ALL, false},
    ONE("cbrt", CUBE_ROOT, WIDE),
    ONE("power", POWER, ALL),
    ONE("power_binary", POWER, ALL),
    ONE("rpow", POWER, ALL),
    ONE("log", LOG, ALL),
    ONE("log_with_base", LOG, ALL),
    ONE("log1p", LOG, 0),
    ONE("asinh", LOG, ALL),
    ONE("acosh", LOG, ALL),
    ONE("atanh", LOG, WIDE),
    {"erfinv", TTG_ANY_VARIANT, {TTG_FOR_LOG, TTG_UNKNOWN_CONSTANTS}, ALL, NARROW, ALL, false},
    ONE("sin", SIN, ALL),
    ONE("cos", COS, ALL),
    ONE("tan", TAN, ALL),
    ONE("fmod", REMAINDER, ALL),
    ONE("remainder", REMAINDER, ALL),
    ONE("hardsigmoid", HARDSIGMOID, 0),
    ONE("xielu", XIELU, ALL),
    PLAIN("addcmul", ALL),
    PLAIN("selu", ALL),
    STEPPING("gtz", ALL),
    STEPPING("lez", ALL),
    STEPPING("eqz", 0),
    STEPPING("lt_binary", ALL),
    STEPPING("eq_binary", ALL),
    STEPPING("binary_max", 0),
    STEPPING("binary_min", 0),
    STEPPING("where", 0),
    {"square", TTG_ANY_VARIANT, BOTH(SQUARE), ALL, NARROW, 0, true},
    {"logaddexp_binary", TTG_ANY_VARIANT, UNSURE, ALL, 0, 0, true},
    {"xlogy_binary", TTG_ANY_VARIANT, BOTH(XLOGY), ALL, WORMHOLE, 0, false},
    UNKNOWN("clamped_silu_glu"),
    UNKNOWN("situ_glu"),
    UNKNOWN("softcap"),
    UNKNOWN("tanh_derivative"),
    UNKNOWN("lgamma_stirling_float"),
    UNKNOWN("logaddexp2_binary"),
    UNKNOWN("div_int32"),
};

/* `prefix` ends at `end`, or earlier where this part begins. */
static const char *cut_at(const char *prefix, const char *end, const char *part)
{
    const char *found = memmem(prefix, (size_t)(end - prefix), part, strlen(part));
    return found ? found : end;
}

/* Compilers list a template's arguments after the parameters, as in "[approx = true, ...]". */
static enum ttg_vector_variant variant_among(const char *arguments)
{
    const char *named = strcasestr(arguments, "approx"), *value = named ? strstr(named, " = ") : NULL;
    if (!value)
        return TTG_ANY_VARIANT;
    const bool unclamped = strstr(arguments, "InputClamping::None");
    return strncmp(value, " = true", 7) == 0    ? (unclamped ? TTG_UNCLAMPED : TTG_APPROXIMATE)
           : strncmp(value, " = false", 8) == 0 ? TTG_ACCURATE
                                                : TTG_ANY_VARIANT;
}

struct ttg_vector_identity ttg_vector_identify(const char *name)
{
    const char *const parameters = strchrnul(name, '('), *const arguments = strchrnul(parameters, '[');
    const char *stem = parameters;
    while (stem > name && (isalnum((unsigned char)stem[-1]) || stem[-1] == '_'))
        stem--;
    const char *end = cut_at(stem, cut_at(stem, cut_at(stem, parameters, "_tile"), "_init"), "_packthread");
    struct ttg_vector_identity identity = {.name = name, .stem = stem, .variant = variant_among(arguments)};
    if (!*parameters) {
        identity.variant = strstr(stem, "_unclamped") ? TTG_UNCLAMPED
                           : strstr(stem, "_approx")  ? TTG_APPROXIMATE
                                                      : TTG_ACCURATE;
        end = cut_at(stem, end, "_approx");
    }
    identity.length = (int)(end - stem);

    const bool statistics = cut_at(stem, end, "welford") < end || cut_at(stem, end, "two_pass") < end;
    const bool scans = cut_at(stem, end, "cumsum") == stem || cut_at(stem, end, "llk_math_ema") == stem;
    identity.keeps = statistics ? TTG_KEEPS_STATISTICS : scans && end > stem ? TTG_KEEPS_CARRY : TTG_KEEPS_NOTHING;
    for (const struct ttg_vector_function *row = functions; row < functions + sizeof functions / sizeof *functions;
         row++)
        if (strncmp(row->stem, stem, (size_t)identity.length) == 0 && row->stem[identity.length] == '\0' &&
            (!row->variant || identity.variant == row->variant))
            identity.known = row;
    return identity;
}
