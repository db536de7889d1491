/* Compiles a kernel's passes at once, and links them. */
#pragma once
#include "compiler/product.h"

/* Its context is the build's struct ttg_turns. */
ttg_make_fn ttg_module_make;
