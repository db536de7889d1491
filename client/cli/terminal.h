/* What happens while a job runs: the progress line, kernels' prints and Ctrl-C. */
#pragma once
#include "client/cli/session.h"

/* The first interrupt cancels the job; a second ends the process at once. */
void ttg_terminal_catch_signals(void);
bool ttg_terminal_interrupted(void);

/* Call between opening and closing the session's device. */
void ttg_terminal_attach(struct ttg_session *session);
void ttg_terminal_detach(void);
