/* The builds and runs of all clients. Builds go side by side, and programs run in turn. */
#pragma once
#include "compiler/build.h"
#include "daemon/memory/memory.h"
#include "daemon/run/grid.h"

/* How a job reaches its client. Both are called on the loop's thread. */
struct ttg_job_owner {
    /* Takes the frame, which is NULL if memory was short. */
    void (*send)(struct ttg_job_owner *owner, uint8_t *frame, size_t size);
    /* After the final reply, if there is one. The job is gone. */
    void (*finished)(struct ttg_job_owner *owner);
    bool wants_progress; /* it has read what it was sent so far */
    bool awaits_reply;
    uint32_t jobs; /* with the builds that run ahead */
    struct ttg_builder builder;
};

struct ttg_queue {
    struct ttg_grid *grid;
    uv_async_t stage_ended;
    uv_timer_t ticker;
    struct ttg_ticket *first; /* in order of arrival */
    uint32_t count;
    uint64_t done;
};

int ttg_queue_open(struct ttg_queue *queue, struct ttg_grid *grid);

/* Takes a request to build, to build ahead or to run. It may finish before this returns. */
void ttg_queue_add(struct ttg_queue *queue, Ttg__Request *request, struct ttg_client_memory *memory,
                   struct ttg_job_owner *owner);

void ttg_queue_cancel(struct ttg_queue *queue, const struct ttg_job_owner *owner);

/* For an empty queue. */
void ttg_queue_close(struct ttg_queue *queue);
