/* The start of a unit, which many kernels share and clang compiles once. */
#pragma once
#include "compiler/object.h"

/* Finds or makes the headers for the object's recipe and pass. Sets object->precompiled, and lists their inputs as
 * the object's. Returns false once the object's task has failed. */
bool ttg_precompiled_get(struct ttg_object *object);
