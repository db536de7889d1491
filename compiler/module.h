/* Compiles a kernel's passes at once, and links them. */
#pragma once
#include "compiler/product.h"

/* Returns as a ttg_make_fn does. */
bool ttg_module_make(struct ttg_product *module);
