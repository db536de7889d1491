// The tree's topk_xl.h. Its one raw instruction undoes a setting of the unpacker that our llk_* calls do not make.
#pragma once
#pragma push_macro("TTI_SETADCXX")
#undef TTI_SETADCXX
#define TTI_SETADCXX(...)
#include_next <api/compute/experimental/topk_xl.h>
#pragma pop_macro("TTI_SETADCXX")
