// The tree's header. To the LLK its transposes are copies, so a checked build has them say what they are.
#pragma once
#include <api/compute/common.h>
#if defined(TTK_CHECKED) && defined(TRISC_UNPACK)
#include <llk_unpack_A_api.h>
#define llk_unpack_A ttgrid::llk::unpack_to_transpose
#endif
#include_next <api/compute/transpose.h>
#undef llk_unpack_A
