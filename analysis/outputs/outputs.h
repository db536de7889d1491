/* What a checked program did to its tensors: undefined values that reached their elements, and pages that were written
 * twice or never. */
#pragma once
#include "plan/findings.h"
#include "plan/plan.h"
#include "plan/tensor_pages.h"

/* Adds the events to the histories of the tensors' pages. Returns false if a kernel wrote L1 outside the tensors, the
 * CBs, the scratch memory and the firmware's area, or if memory is short: marks may then lie where nothing looks for
 * them. */
bool ttg_outputs_see(const struct ttg_plan *plan, const struct ttg_event *events, uint32_t count);

/* These are for a tensor with a history, once the program has run to its end. The first also leaves the tensor with no
 * marks but its own. `labelled` has the tensor of each label, or NULL. */
void ttg_outputs_judge_values(const struct ttg_plan *plan, struct ttg_buffer *buffer,
                              const struct ttg_buffer *const labelled[TTG_TENSOR_LABELS],
                              struct ttg_findings *findings);
void ttg_outputs_judge_pages(const struct ttg_plan *plan, const struct ttg_buffer *buffer,
                             struct ttg_findings *findings);

/* For a tensor in tiles of a known format: whether its padding has a value that would change a reduction, and whether
 * this one would not. */
bool ttg_padding_holds_junk(const struct ttg_plan *plan, const struct ttg_buffer *buffer);
bool ttg_padding_is_neutral(const struct ttg_buffer *buffer, const struct ttg_page_window *window,
                            const uint8_t *value);
