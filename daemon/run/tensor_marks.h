/* The shadow plane from one program to the next. Between programs it is zero but for the pages of marked tensors. */
#pragma once
#include "daemon/run/job.h"

/* Before a launch: marks what nothing has written, and fills the CBs with junk. A failure is recorded in the job. */
bool ttg_marks_prepare(struct ttg_job *job);

/* After any launch, once the analysis has seen every event: judges the outputs, and notes who wrote them. */
void ttg_marks_conclude(struct ttg_job *job);
