#include "core/compute/matrix/faces.h"

#include "core/checks/register_marks.h"
#include "core/compute/dst.h"
#include "core/compute/dst_storage.h"

/* No tile is one of zeros. */
static void copy_faces(struct ttg_tile *to, const struct ttg_tile *from, uint32_t faces)
{
    for (size_t at = 0; at < TTG_TILE_VALUES; at += TTG_FACE_VALUES, faces >>= 1) {
        if (faces & 1 && from)
            memcpy(&to->bits[at], &from->bits[at], sizeof *to / 4);
        else if (faces & 1)
            memset(&to->bits[at], 0, sizeof *to / 4);
    }
}

void ttg_spare_faces(struct ttg_engine *engine, uint32_t dst, uint32_t faces)
{
    const struct ttg_tile *values = ttg_dst_read(engine, dst);
    if (!engine->skip_math)
        copy_faces(&engine->storage.spared, values, faces);
    if (engine->thread->shadow)
        copy_faces(&engine->storage.spared_marks, ttg_marks(engine, ttg_shadow_slot(engine, dst)), faces);
}

void ttg_restore_faces(struct ttg_engine *engine, uint32_t dst, uint32_t faces)
{
    const uint32_t reg = ttg_shadow_slot(engine, dst);
    if (!engine->skip_math)
        copy_faces(ttg_dst_tile(engine, engine->dst.math_base + dst), &engine->storage.spared, faces);
    if (engine->thread->shadow && ttg_marks(engine, reg))
        copy_faces(ttg_marks(engine, reg), &engine->storage.spared_marks, faces);
}

void ttg_swap_middle_faces(struct ttg_engine *engine, uint32_t dst)
{
    struct ttg_tile *values = ttg_dst_update(engine, dst, 1), *marks = ttg_marks(engine, ttg_shadow_slot(engine, dst));
    if (!engine->skip_math)
        ttg_transpose_parts(engine, values, TTK_TRANSPOSE_FACES);
    if (marks)
        ttg_transpose_parts(engine, marks, TTK_TRANSPOSE_FACES);
}
