/* Bytes on the move over time. Each transfer's bytes are spread evenly from its call to its landing. */
#include "analysis/report/writer.h"

enum { MAX_SLICES = 2000 };

static void put_rates(struct ttg_writer *writer, const char *key, bool dram, uint64_t slice_cycles)
{
    const struct ttg_timeline *timeline = writer->report->timeline;
    uint64_t slices = ttg_divide_up(timeline->device_cycles, slice_cycles);
    /* A change of rate within a slice counts there in part, and in full from the next one on. */
    double changes[MAX_SLICES + 1] = {0};
    for (size_t i = 0; i < timeline->transfer_count; i++) {
        const struct ttg_timed_transfer *transfer = &timeline->transfers[i];
        const uint64_t edges[] = {transfer->start,
                                  transfer->end > transfer->start ? transfer->end : transfer->start + 1};
        double rate = transfer->bytes / (double)(edges[1] - edges[0]);
        for (size_t edge = 0; edge < 2 && transfer->dram == dram; edge++) {
            uint64_t slice = edges[edge] / slice_cycles;
            double late = (double)(edges[edge] % slice_cycles) / (double)slice_cycles, change = edge ? -rate : rate;
            if (slice < slices) {
                changes[slice] += change * (1 - late);
                changes[slice + 1] += change * late;
            }
        }
    }
    ttg_put_open(writer, key, '[');
    double rate = 0;
    for (uint64_t slice = 0; slice < slices; slice++) {
        rate += changes[slice];
        ttg_put_real(writer, NULL, rate > 1e-6 ? rate : 0);
    }
    ttg_put_close(writer, ']');
}

void ttg_put_transfers(struct ttg_writer *writer)
{
    uint64_t slice_cycles = writer->report->timeline->device_cycles / MAX_SLICES + 1;
    ttg_put_count(writer, "sliceCycles", slice_cycles);
    put_rates(writer, "dramRates", true, slice_cycles);
    put_rates(writer, "l1Rates", false, slice_cycles);
}
