/* Where the cache lies. Workers run what it holds, so the folder must allow that as well as writing. */
#pragma once
#include "plan/failure.h"

/* Makes the folder if it is missing. `folder` has PATH_MAX bytes. */
bool ttg_cache_folder_find(char *folder, struct ttg_failure *failure);

/* Fails with errno as the cause. */
bool ttg_cache_folder_unwritable(const char *folder, struct ttg_failure *failure);
