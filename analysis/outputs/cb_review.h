/* What can be said about circular buffers only once a program has ended. */
#pragma once
#include "plan/findings.h"
#include "plan/plan.h"

/* Reports the accesses outside a window that threads have recorded, and CBs whose format differs between the cores of
 * a kernel. If every kernel has returned, also notes the CBs that were left open. No thread may be running. */
void ttg_review_cbs(const struct ttg_plan *plan, bool completed, struct ttg_findings *findings);

/* The last such call on the CB, by the first processor that made one. Its offset is 0 if none did. */
struct ttg_site ttg_last_cb_call(const struct ttg_cb_block *cb, uint32_t core, enum ttg_cb_call call);
