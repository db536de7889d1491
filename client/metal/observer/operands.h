/* The tensors and attributes of each operation, for --ops-csv. Until they are wanted, nothing is watched. */
#pragma once
#include "client/metal/observer/observer.h"

/* These are members of struct ttg_observer. */
void ttg_operands_want(void);
const struct ttg_seen_operands *ttg_operands_of_launch(void);

/* Has the calling thread's operations watched from here on. */
void ttg_operands_listen(void);

/* The operation of this name is about to be launched. */
void ttg_operands_settle(const char *name);
