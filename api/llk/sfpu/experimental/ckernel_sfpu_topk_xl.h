// The tree's sorting network for a large k, without its raw moves between DST and the source registers.
#pragma once
#include <ttk/math.h>

// The calls have a template argument before their parentheses, so only the definition gets the other name.
#define transpose_dest_face_32b() chip_transpose_dest_face_32b()
namespace ckernel::sfpu
{
template <int Row>
TTK_INLINE void(transpose_dest_face_32b)()
{
    ttk_math_transpose_face(Row);
}
} // namespace ckernel::sfpu
#include_next <sfpu/experimental/ckernel_sfpu_topk_xl.h>
#undef transpose_dest_face_32b
