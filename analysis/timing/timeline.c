#include "analysis/timing/timeline.h"

#include <stdlib.h>

const struct ttg_activity_info ttg_activities[TTG_ACTIVITIES] = {
    [TTG_DOING_CONTROL] = {"control", "control"},
    [TTG_DOING_CODE] = {"code", "the kernel's code"},
    [TTG_DOING_ISSUE] = {"issue", "issuing transfers"},
    [TTG_DOING_UNPACK] = {"unpack", "unpacking"},
    [TTG_DOING_MATH] = {"matrix", "matrix unit"},
    [TTG_DOING_SFPU] = {"sfpu", "SFPU"},
    [TTG_DOING_PACK] = {"pack", "packing"},
    [TTG_WAITING_CB_PAGES] = {"wait_cb_pages", "waiting for CB pages"},
    [TTG_WAITING_CB_SPACE] = {"wait_cb_space", "waiting for CB space"},
    [TTG_WAITING_SEMAPHORE] = {"wait_semaphore", "waiting for a semaphore"},
    [TTG_WAITING_READS] = {"wait_reads", "waiting for reads"},
    [TTG_WAITING_WRITES] = {"wait_writes", "waiting for writes"},
    [TTG_WAITING_NOC] = {"wait_noc", "waiting for the NoC"},
    [TTG_WAITING_UNPACK] = {"wait_unpack", "waiting for unpack"},
    [TTG_WAITING_MATH] = {"wait_math", "waiting for math"},
    [TTG_WAITING_PACK] = {"wait_pack", "waiting for pack"},
    [TTG_WAITING_MAIL] = {"wait_mail", "waiting for mail"},
};

void ttg_timeline_free(struct ttg_timeline *timeline)
{
    if (!timeline)
        return;
    for (uint32_t core = 0; core < TTG_MAX_CORES; core++) {
        for (uint32_t stream = 0; stream < TTG_STREAMS; stream++) {
            free(timeline->tracks[core][stream].spans);
            free(timeline->tracks[core][stream].zones);
        }
    }
    free(timeline->critical_path);
    free(timeline->transfers);
    free(timeline->cb_levels);
    free(timeline);
}
