/* From the findings of a program to its faults: a cause comes before its consequences, and is given once. */
#pragma once
#include "analysis/digest.h"

/* For entries that have no messages yet. Returns false if memory is short. */
bool ttg_digest_put_causes_first(struct ttg_digest *digest);

void ttg_digest_sort(struct ttg_digest *digest);
