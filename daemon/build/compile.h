/* Builds a user's kernel, or finds it in the cache. */
#pragma once
#include "daemon/build/task.h"

bool ttg_compile(struct ttg_task *task);
