/* Math's moves within a part of a slot, which Blackhole's top-k for a large k needs. */
#include "core/checks/register_marks.h"
#include "core/compute/dst.h"
#include "core/compute/vector/unit.h"

void ttk_math_fill_from(uint32_t dst, uint32_t first, uint32_t word)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    struct ttg_tile *values = ttg_dst_update(engine, dst, 1), *marks = ttg_marks(engine, ttg_shadow_slot(engine, dst));
    for (uint32_t i = first; i < TTG_TILE_VALUES; i++) {
        values->bits[i] = word;
        if (marks)
            marks->bits[i] = TTG_DEFINED;
    }
}

static void transpose_face(uint32_t *words)
{
    for (size_t row = 1; row < TTG_FACE_SIDE; row++) {
        for (size_t column = 0; column < row; column++) {
            const uint32_t below = words[row * TTG_FACE_SIDE + column];
            words[row * TTG_FACE_SIDE + column] = words[column * TTG_FACE_SIDE + row];
            words[column * TTG_FACE_SIDE + row] = below;
        }
    }
}

void ttk_math_transpose_face(uint32_t row)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const uint32_t face = (ttg_vector_row_in_section(engine) + row) / TTG_FACE_SIDE, dst = face / 4;
    const size_t first = (size_t)(face % 4) * TTG_FACE_VALUES;
    transpose_face(&ttg_dst_update(engine, dst, 1)->bits[first]);
    struct ttg_tile *marks = ttg_marks(engine, ttg_shadow_slot(engine, dst));
    if (marks)
        transpose_face(&marks->bits[first]);
}
