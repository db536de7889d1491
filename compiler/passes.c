#include "compiler/passes.h"

const struct ttg_pass_info ttg_passes[TTG_PASSES] = {
    [TTG_PASS_MOVER] = {"mover", "ttk_entry", {0}},
    [TTG_PASS_UNPACK] = {"unpack",
                         "ttk_entry_unpack",
                         {"-DTTGRID_COMPUTE", "-DCOMPILE_FOR_TRISC=0", "-DTRISC_UNPACK", "-DUCK_CHLKC_UNPACK"}},
    [TTG_PASS_MATH] = {"math",
                       "ttk_entry_math",
                       {"-DTTGRID_COMPUTE", "-DCOMPILE_FOR_TRISC=1", "-DTRISC_MATH", "-DUCK_CHLKC_MATH"}},
    [TTG_PASS_PACK] = {"pack",
                       "ttk_entry_pack",
                       {"-DTTGRID_COMPUTE", "-DCOMPILE_FOR_TRISC=2", "-DTRISC_PACK", "-DUCK_CHLKC_PACK"}},
};
