#include "tests/vector_unit/rig.h"

#include <criterion/criterion.h>
#include <string.h>

struct rig *rig_open(enum ttg_isa isa, enum ttg_mad_kind kind, enum ttg_dst_format format)
{
    static struct rig rig;
    ttg_vu_reset(&rig.machine, kind);
    memset(rig.dst, 0, sizeof rig.dst);
    rig.state = (struct ttg_vu_state){.blackhole = kind == TTG_MAD_BLACKHOLE, .dst_format = (uint8_t)format};
    return ttg_tile_math_init(&rig.math, (struct ttg_math_choice){.isa = isa}) ? &rig : NULL;
}

const char *rig_run(struct rig *rig, const uint32_t *words, size_t count)
{
    struct ttg_vu_program program;
    cr_assert(ttg_vu_begin(&rig->builder, &rig->state));
    for (size_t i = 0; i < count; i++)
        ttg_vu_decode(&rig->builder, words[i]);
    cr_assert_eq(ttg_vu_finish(&rig->builder, NULL, 0, &program), 0);
    rig->state = rig->builder.state;
    for (uint32_t i = 0; i < program.place_count; i++) {
        const size_t row = ttg_vu_row(program.places[i], 0, ttg_dst_is_wide(rig->state.dst_format));
        const size_t slot = row / TTG_VU_SLOT_ROWS, first = row % TTG_VU_SLOT_ROWS * TTG_FACE_SIDE;
        rig->machine.rows[i] = &rig->dst[slot].bits[first];
        rig->marks.rows[i] = &rig->dst_marks[slot].bits[first];
    }
    if (rig->marked)
        ttg_vu_run_marked(&rig->machine, &rig->marks, &program, rig->math.vector_steps);
    else
        ttg_vu_run(&rig->machine, &program, rig->math.vector_steps);
    ttg_vu_program_free(&program);
    ttg_vu_graph_free(&rig->builder.graph);
    return rig->builder.refusal;
}
