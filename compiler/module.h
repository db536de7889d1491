/* Compiles a kernel's passes at once, and links them. */
#pragma once
#include "compiler/product.h"

/* It takes no context. */
ttg_make_fn ttg_module_make;
