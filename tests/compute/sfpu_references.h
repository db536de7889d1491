/* What each row of the SFPU's table should give, written apart from it. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "chip/format.h"
#include "ttk/sfpu_list.h"

struct sfpu_reference {
    /* From the words of three tiles and three scalars. Returns false where the function promises nothing. */
    bool (*evaluate)(const uint32_t words[6], uint32_t *result);
    bool takes_floats, gives_float;
};

/* A row that has no reference has a null function. */
extern const struct sfpu_reference sfpu_references[TTK_SFPU_FUNCTION_COUNT];

/* Within that many units of the bit pattern, where all NaNs are one, and so are the zeros and denormals. */
bool floats_are_near(uint32_t got, uint32_t want, uint32_t units);

/* An integer must be equal. A float may be off by one ulp of bfloat16, and with a 32-bit DST by a 64th of that. */
bool sfpu_result_agrees(const struct sfpu_reference *reference, uint32_t got, uint32_t want,
                        enum ttg_dst_format format);

union float_word {
    float value;
    uint32_t bits;
};

static inline uint32_t bits_of(float value) { return (union float_word){.value = value}.bits; }
static inline float value_of(uint32_t bits) { return (union float_word){.bits = bits}.value; }
