/* The page that the option "report" asks for. */
#pragma once
#include "daemon/run/job.h"

/* For a job that has its digest, whether it ran or was found at fault before. Leaves the page in the result. */
void ttg_job_report(struct ttg_job *job);
