/* Builds a user's kernel, or finds it in the cache. */
#pragma once
#include "compiler/task.h"

bool ttg_compile(struct ttg_task *task);
