/* The shadow plane from one program to the next. Between programs it is zero but for the pages of marked tensors. */
#pragma once
#include "daemon/run/job.h"

/* Before a launch: marks what nothing has written, and fills the CBs with junk. A failure is recorded in the job. */
bool ttg_shadow_prepare(struct ttg_job *job);

/* After any launch, once the analysis has seen every event: judges the outputs, and notes who wrote them. */
void ttg_shadow_conclude(struct ttg_job *job);

/* Makes all of a buffer defined, and forgets who wrote it. */
void ttg_shadow_forget(struct ttg_client_memory *memory, struct ttg_buffer *buffer);

/* Frees what a ledger points to. */
void ttg_ledger_release(struct ttg_ledger *ledger);
