/* Running the command as if ttgrid-run were not in between. */
#pragma once
#include "client/metal/run/inbox.h"

/* Passes signals on and reads the inbox until the command has ended. *ending is as from waitpid(). If the command or
 * this process is killed, so is everything that the command started. */
enum ttgrid_status ttg_supervise(char **command, struct ttg_inbox *inbox, int *ending);
/* Exits with the same status, or dies of the same signal, so that a shell sees what it would have seen. */
_Noreturn void ttg_end_like(int ending);
