/* The start of a unit, which many kernels share and clang compiles once. */
#pragma once
#include "compiler/object.h"

/* Finds or makes the headers for the object's recipe and pass. Sets object->precompiled, and lists their inputs as
 * the object's. Returns false once the object's task has failed.
 *
 * `usual_too` adds the tree's headers that many kernels include for themselves. It also returns false, with no failure,
 * if the kernel has a define that would have changed them. */
bool ttg_precompiled_get(struct ttg_object *object, bool usual_too);
