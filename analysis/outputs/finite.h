/* non-finite: a program that makes an infinity or a NaN. It needs the histories of analysis/outputs/outputs.h. */
#pragma once
#include "plan/findings.h"
#include "plan/plan.h"

/* Before the program, which may overwrite its inputs. `is_given` says that it has the address of a tensor in L1, which
 * it can then read through a pointer, unseen. */
void ttg_finite_prepare(const struct ttg_plan *plan, struct ttg_buffer *buffer, bool is_given);

/* Once it has run to its end. */
void ttg_finite_judge(const struct ttg_plan *plan, struct ttg_findings *findings);
