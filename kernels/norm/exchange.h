/* The exchange: how the cores that share rows turn their partial statistics into results that all of them hold. */
#pragma once
#include "kernels/norm/job.h"
#include "ttgrid/dataflow.h"

/* What each semaphore must reach next. They are never reset. */
struct exchange {
    const struct job *job;
    uint32_t arrivals, progress, second_stage;
    uint32_t tile_bytes;
};

static inline union norm_rectangle rectangle_arg(uint32_t index)
{
    return (union norm_rectangle){.word = get_arg_val(NORM_SHARE_WORDS + index)};
}

static inline uint64_t member_address(uint32_t member, uint32_t address)
{
    union norm_rectangle core = rectangle_arg(member);
    return get_noc_addr(core.x0, core.y0, address);
}

/* The writer runs on NoC 1, where a rectangle starts at its high corner. */
static inline uint64_t rectangle_address(union norm_rectangle cores, uint32_t address)
{
    return get_noc_multicast_addr(cores.x1, cores.y1, cores.x0, cores.y0, address);
}

static inline bool is_sender(const struct exchange *exchange) { return exchange->job->share.member == 0; }

/* Each of the first `cores` members calls this, and the sender returns once all of them have. */
static inline void meet_at_sender(struct exchange *exchange, uint32_t cores)
{
    uint32_t arrivals = get_semaphore(NORM_SEM_ARRIVALS);
    if (is_sender(exchange))
        noc_semaphore_wait_min(arrivals, exchange->arrivals += cores - 1);
    else
        noc_semaphore_inc(member_address(0, arrivals), 1);
}

/* Sends bytes, if there are any, and the new progress behind them on the same channel. */
static inline void announce(const struct exchange *exchange, uint32_t address, uint32_t bytes)
{
    const struct job *job = exchange->job;
    uint32_t progress = get_semaphore(NORM_SEM_PROGRESS);
    noc_async_write_barrier(); /* the last announcement is fetched from this word */
    noc_semaphore_set(progress, exchange->progress);
    for (uint32_t i = 0; i < job->share.rectangles; i++) {
        union norm_rectangle cores = rectangle_arg(job->config.members + i);
        if (bytes > 0)
            noc_async_write_multicast(address, rectangle_address(cores, address), bytes, cores.receivers, false);
        noc_semaphore_set_multicast(progress, rectangle_address(cores, progress), cores.receivers, false);
    }
}

static inline void await_announcement(const struct exchange *exchange)
{
    noc_semaphore_wait_min(get_semaphore(NORM_SEM_PROGRESS), exchange->progress);
}

static inline uint32_t bytes_of_rows(const struct exchange *exchange, uint32_t rows)
{
    return rows * norm_statistic_tiles(&exchange->job->config) * exchange->tile_bytes;
}

/* Reads some rows' statistics from every step-th member, and waits until compute has combined them. */
static inline void gather(const struct exchange *exchange, struct span members, uint32_t step, uint32_t address,
                          uint32_t rows, uint32_t combined_cb)
{
    const struct norm_config *config = &exchange->job->config;
    cb_reserve_back(NORM_CB_GATHERED, norm_gathered_tiles(config));
    uint32_t gathered = get_write_ptr(NORM_CB_GATHERED);
    for (uint32_t i = 0; i < members.count && rows > 0; i++)
        noc_async_read(member_address(members.first + i * step, address),
                       gathered + i * bytes_of_rows(exchange, config->worker_rows), bytes_of_rows(exchange, rows));
    noc_async_read_barrier();
    cb_push_back(NORM_CB_GATHERED, norm_gathered_tiles(config));
    cb_wait_front(combined_cb, norm_worker_tiles(config));
}

/* A worker's part. Those of the first line end with their results in NORM_CB_FINAL. */
static inline void combine_rows(struct exchange *exchange, struct span band)
{
    const struct job *job = exchange->job;
    uint32_t lines = norm_lines(&job->config), second_stage = get_semaphore(NORM_SEM_SECOND_STAGE);
    struct span rows = worker_rows(job, job->place, band);
    gather(exchange, (struct span){job->line_first, job->line_members}, 1,
           get_read_ptr(NORM_CB_PARTIAL) + bytes_of_rows(exchange, rows.first), rows.count,
           lines > 1 ? NORM_CB_LINE : NORM_CB_FINAL);
    if (job->line_first > 0) {
        noc_semaphore_inc(member_address(job->place, second_stage), 1);
        return;
    }
    if (lines > 1) {
        noc_semaphore_wait_min(second_stage, exchange->second_stage += lines - 1);
        gather(exchange, (struct span){job->place, lines}, job->config.line_members, get_read_ptr(NORM_CB_LINE),
               rows.count, NORM_CB_FINAL);
    }
    meet_at_sender(exchange, job->config.workers);
}

static inline void send_results(const struct exchange *exchange, struct span band, uint32_t results)
{
    for (uint32_t worker = 0; worker < exchange->job->config.workers; worker++) {
        struct span rows = worker_rows(exchange->job, worker, band);
        if (rows.count > 0)
            noc_async_read(member_address(worker, get_read_ptr(NORM_CB_FINAL)),
                           results + bytes_of_rows(exchange, rows.first), bytes_of_rows(exchange, rows.count));
    }
    noc_async_read_barrier();
    announce(exchange, results, bytes_of_rows(exchange, band.count));
    noc_async_write_barrier();
}

/* Every buffer here is pushed and popped whole, so its pointers are the same on all members. */
static inline void exchange_statistics(struct exchange *exchange, struct span band, uint32_t results_cb)
{
    const struct job *job = exchange->job;
    const struct norm_config *config = &job->config;
    exchange->tile_bytes = get_tile_size(results_cb);

    /* Arriving says that the partials may be read, and that there is room for the results. */
    cb_wait_front(NORM_CB_PARTIAL, norm_band_tiles(config));
    cb_reserve_back(results_cb, norm_band_tiles(config));
    meet_at_sender(exchange, config->members);

    exchange->progress++;
    if (is_sender(exchange))
        announce(exchange, 0, 0);
    else if (job->is_worker)
        await_announcement(exchange);
    if (job->is_worker)
        combine_rows(exchange, band);

    exchange->progress++;
    if (is_sender(exchange))
        send_results(exchange, band, get_write_ptr(results_cb));
    else
        await_announcement(exchange);

    /* The results prove that nobody still reads what they were made from. */
    cb_pop_front(NORM_CB_PARTIAL, norm_band_tiles(config));
    if (job->is_worker && norm_lines(config) > 1)
        cb_pop_front(NORM_CB_LINE, norm_worker_tiles(config));
    if (job->is_worker && job->line_first == 0)
        cb_pop_front(NORM_CB_FINAL, norm_worker_tiles(config));
    cb_push_back(results_cb, norm_band_tiles(config));
}
