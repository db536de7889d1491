/* One flat array, sorted by the issuer's column, row and processor, then by time. Coordinates are physical. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/trace/trace.h"

static const char *const processors[TTG_DATA_MOVERS] = {"BRISC", "NCRISC"};

/* Leaves the object open. */
static void begin_event(FILE *out, struct ttg_xy node, uint32_t stream, uint64_t time)
{
    fprintf(out,
            "\n{\"run_host_id\":1,\"op_name\":\"ttgrid\",\"src_device_id\":0,\"proc\":\"%s\",\"sx\":%u,\"sy\":%u,"
            "\"timestamp\":%" PRIu64,
            processors[stream], node.x, node.y, time);
}

static void write_zone(FILE *out, struct ttg_xy node, uint32_t stream, uint64_t time, const char *phase)
{
    begin_event(out, node, stream, time);
    fprintf(out, ",\"zone\":\"%s-KERNEL\",\"zone_phase\":\"%s\"}", processors[stream], phase);
}

static const char *type_of(const struct ttg_timed_transfer *transfer)
{
    if (transfer->kind != TTG_WRITE)
        return transfer->kind == TTG_READ ? "READ" : "SEMAPHORE_INC";
    if (transfer->flags & TTG_MULTICAST)
        return transfer->flags & TTG_SEMAPHORE ? "SEMAPHORE_SET_MULTICAST" : "WRITE_MULTICAST";
    if (transfer->flags & TTG_SEMAPHORE)
        return "SEMAPHORE_SET_REMOTE";
    return transfer->flags & TTG_INLINE ? "WRITE_INLINE" : "WRITE_";
}

static void write_transfer(FILE *out, const struct ttg_chip *chip, const struct ttg_timed_transfer *transfer)
{
    begin_event(out, ttg_core_physical(chip, transfer->core), transfer->stream, transfer->start);
    fprintf(out, ",\"type\":\"%s\",\"noc\":\"NOC_%u\",\"vc\":%d,\"num_bytes\":%u", type_of(transfer), transfer->noc,
            transfer->kind == TTG_READ ? -1 : transfer->vc, transfer->bytes);
    if (!(transfer->flags & TTG_MULTICAST)) {
        fprintf(out, ",\"dx\":%u,\"dy\":%u}", transfer->node_x, transfer->node_y);
        return;
    }
    const struct ttg_xy corners[2] = {
        {chip->arch->physical_x[transfer->low_x], chip->arch->physical_y[transfer->low_y]},
        {chip->arch->physical_x[transfer->high_x], chip->arch->physical_y[transfer->high_y]}};
    struct ttg_xy start = corners[transfer->noc], end = corners[1 - transfer->noc];
    fprintf(out, ",\"mcast_start_x\":%u,\"mcast_start_y\":%u,\"mcast_end_x\":%u,\"mcast_end_y\":%u}", start.x, start.y,
            end.x, end.y);
}

bool ttg_write_metal_trace(FILE *out, const struct ttg_plan *plan, const struct ttg_timeline *timeline)
{
    /* Each stream's transfers, as a list of their numbers plus one. */
    size_t first[TTG_MAX_CORES][TTG_STREAMS] = {0}, *next = calloc(timeline->transfer_count + 1, sizeof *next);
    if (!next)
        return false;
    for (size_t number = timeline->transfer_count; number > 0; number--) {
        size_t *head = &first[timeline->transfers[number - 1].core][timeline->transfers[number - 1].stream];
        next[number] = *head;
        *head = number;
    }
    const struct ttg_chip *chip = plan->chip;
    const char *comma = "";
    fputc('[', out);
    for (uint32_t i = 0; i < chip->cores * TTG_DATA_MOVERS; i++) {
        uint32_t stream = i % TTG_DATA_MOVERS, place = i / TTG_DATA_MOVERS;
        uint32_t core = ttg_core_index(chip, (struct ttg_xy){place / chip->grid.y, place % chip->grid.y});
        const struct ttg_track *track = &timeline->tracks[core][stream];
        if (!track->runs)
            continue;
        fputs(comma, out);
        comma = ",";
        write_zone(out, ttg_core_physical(chip, core), stream, track->start, "ZONE_START");
        for (size_t number = first[core][stream]; number > 0; number = next[number]) {
            fputc(',', out);
            write_transfer(out, chip, &timeline->transfers[number - 1]);
        }
        fputc(',', out);
        write_zone(out, ttg_core_physical(chip, core), stream, track->end, "ZONE_END");
    }
    fputs("\n]\n", out);
    free(next);
    return true;
}
