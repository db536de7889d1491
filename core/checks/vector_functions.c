#include "core/checks/vector_functions.h"

#include <ctype.h>
#include <string.h>

enum { WORMHOLE = 3, BLACKHOLE = 12, NARROW = 5, WIDE = 10, ALL = 15, BUT_NARROW_BLACKHOLE = 11 };

#define BOTH(family)                                                                                                   \
    {                                                                                                                  \
        TTG_FOR_##family, TTG_FOR_##family                                                                             \
    }
#define ONE(stem, family, overwrites)                                                                                  \
    {                                                                                                                  \
        stem, false, BOTH(family), ALL, ALL, overwrites                                                                \
    }
#define PLAIN(stem, overwrites)                                                                                        \
    {                                                                                                                  \
        stem, false, {TTG_NO_CONSTANTS}, 0, 0, overwrites                                                              \
    }
#define UNKNOWN(stem)                                                                                                  \
    {                                                                                                                  \
        stem, false, {TTG_UNKNOWN_CONSTANTS, TTG_UNKNOWN_CONSTANTS}, ALL, 0, 0                                         \
    }

/* A function that is not here needs nothing, or nothing is known of it. An approximation follows its accurate form. */
static const struct ttg_vector_function functions[] = {
    {"recip", false, BOTH(RECIPROCAL), ALL, WORMHOLE, WORMHOLE},
    ONE("rdiv", RECIPROCAL, WORMHOLE),
    ONE("div_binary", RECIPROCAL, ALL),
    ONE("addcdiv", RECIPROCAL, ALL),
    ONE("fmod_binary", RECIPROCAL, ALL),
    ONE("remainder_binary", RECIPROCAL, ALL),
    ONE("sigmoid", RECIPROCAL, BUT_NARROW_BLACKHOLE),
    {"sigmoid", true, BOTH(QUICK_SIGMOID), ALL, ALL, 0},
    ONE("silu", RECIPROCAL, ALL),
    ONE("mish", RECIPROCAL, ALL),
    ONE("softsign", RECIPROCAL, ALL),
    ONE("snake_beta", RECIPROCAL, ALL),
    ONE("gelu_derivative", RECIPROCAL, ALL),
    ONE("digamma", RECIPROCAL, ALL),
    ONE("polygamma", RECIPROCAL, ALL),
    ONE("lgamma_stirling", RECIPROCAL, ALL),
    ONE("i1", RECIPROCAL, ALL),
    {"erf", false, BOTH(RECIPROCAL), ALL, WORMHOLE, ALL},
    {"erfc", false, BOTH(RECIPROCAL), WORMHOLE, WORMHOLE, WORMHOLE},
    {"atan2_binary", false, BOTH(RECIPROCAL), BUT_NARROW_BLACKHOLE, BUT_NARROW_BLACKHOLE, ALL},
    {"atan", false, {TTG_FOR_RECIPROCAL, TTG_UNKNOWN_CONSTANTS}, ALL, NARROW, ALL},
    {"tanhshrink", false, BOTH(RECIPROCAL), WIDE, WIDE, ALL},
    {"gelu", false, BOTH(RECIPROCAL), WIDE, WIDE, ALL},
    {"gelu", true, BOTH(QUICK_GELU), ALL, ALL, ALL},
    {"exp", false, {TTG_FOR_EXP, TTG_FOR_RECIPROCAL}, ALL, NARROW, WIDE},
    {"exp", true, BOTH(QUICK_EXP), ALL, ALL, 0},
    {"exp2", false, BOTH(EXP2), WIDE, WIDE, WIDE},
    ONE("expm1", EXPM1, ALL),
    ONE("sinh", EXPM1, ALL),
    ONE("cosh", COSH, ALL),
    {"tanh", false, {TTG_FOR_TANH, TTG_FOR_PRECISE_TANH}, ALL, ALL, ALL},
    {"tanh", true, BOTH(QUICK_TANH), ALL, ALL, 0},
    ONE("gelu_tanh", PRECISE_TANH, ALL),
    ONE("sqrt", ROOT, ALL),
    ONE("rsqrt", ROOT, ALL),
    {"asin", false, BOTH(ROOT), WIDE, WIDE, ALL},
    {"acos", false, BOTH(ROOT), WIDE, WIDE, ALL},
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
    {"erfinv", false, {TTG_FOR_LOG, TTG_UNKNOWN_CONSTANTS}, ALL, NARROW, ALL},
    ONE("sin", SIN, ALL),
    ONE("cos", COS, ALL),
    ONE("tan", TAN, ALL),
    ONE("fmod", REMAINDER, ALL),
    ONE("remainder", REMAINDER, ALL),
    ONE("hardsigmoid", HARDSIGMOID, 0),
    ONE("xielu", XIELU, ALL),
    PLAIN("addcmul", ALL),
    PLAIN("selu", ALL),
    PLAIN("gtz", ALL),
    PLAIN("lez", ALL),
    PLAIN("lt_binary", ALL),
    PLAIN("eq_binary", ALL),
    UNKNOWN("clamped_silu_glu"),
    UNKNOWN("situ_glu"),
    UNKNOWN("softcap"),
    UNKNOWN("tanh_derivative"),
    UNKNOWN("lgamma_stirling_float"),
    UNKNOWN("logaddexp_binary"),
    UNKNOWN("logaddexp2_binary"),
    UNKNOWN("xlogy_binary"),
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
    return strncmp(value, " = true", 7) == 0    ? TTG_APPROXIMATE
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
        identity.variant = cut_at(stem, end, "_approx") < end ? TTG_APPROXIMATE : TTG_ACCURATE;
        end = cut_at(stem, end, "_approx");
    }
    identity.length = (int)(end - stem);

    const bool statistics = cut_at(stem, end, "welford") < end || cut_at(stem, end, "two_pass") < end;
    const bool scans = cut_at(stem, end, "cumsum") == stem || cut_at(stem, end, "llk_math_ema") == stem;
    identity.keeps = statistics ? TTG_KEEPS_STATISTICS : scans && end > stem ? TTG_KEEPS_CARRY : TTG_KEEPS_NOTHING;
    for (const struct ttg_vector_function *row = functions; row < functions + sizeof functions / sizeof *functions;
         row++)
        if (strncmp(row->stem, stem, (size_t)identity.length) == 0 && row->stem[identity.length] == '\0' &&
            (!row->approximate || identity.variant == TTG_APPROXIMATE))
            identity.known = row;
    return identity;
}
