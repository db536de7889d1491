/* The estimate's totals, and the load on links and banks. */
#include "analysis/report/writer.h"
#include "analysis/timing/summary.h"

static void put_activities(struct ttg_writer *writer)
{
    ttg_put_open(writer, "activities", '[');
    for (uint32_t activity = 0; activity < TTG_ACTIVITIES; activity++) {
        ttg_put_open(writer, NULL, '{');
        ttg_put_text(writer, "key", ttg_activities[activity].key);
        ttg_put_text(writer, "label", ttg_activities[activity].label);
        ttg_put_text(writer, "criticalLabel", ttg_critical_label(activity));
        ttg_put_bool(writer, "waits", activity >= TTG_FIRST_WAIT);
        ttg_put_close(writer, '}');
    }
    ttg_put_close(writer, ']');
}

static void put_load(struct ttg_writer *writer, struct ttg_load load)
{
    ttg_put_count(writer, "bytes", load.bytes);
    ttg_put_count(writer, "busy", load.busy_cycles);
}

static void put_loads(struct ttg_writer *writer, const struct ttg_timeline *timeline, const struct ttg_arch *arch)
{
    static const char *const ports[TTG_PORTS] = {
        [TTG_PORT_X] = "x", [TTG_PORT_Y] = "y", [TTG_PORT_OUT] = "out", [TTG_PORT_IN] = "in"};
    ttg_put_open(writer, "links", '[');
    for (uint32_t index = 0; index < TTG_MAX_LINKS; index++) {
        if (timeline->links[index].bytes == 0 && timeline->links[index].busy_cycles == 0)
            continue;
        struct ttg_link link = ttg_link_at(index);
        ttg_put_open(writer, NULL, '{');
        ttg_put_count(writer, "noc", link.noc);
        ttg_put_text(writer, "port", ports[link.port]);
        ttg_put_xy(writer, "from", link.from);
        ttg_put_xy(writer, "to", ttg_link_end(arch, link));
        put_load(writer, timeline->links[index]);
        ttg_put_close(writer, '}');
    }
    ttg_put_close(writer, ']');
    ttg_put_open(writer, "banks", '[');
    for (uint32_t bank = 0; bank < arch->dram_banks; bank++) {
        ttg_put_open(writer, NULL, '{');
        put_load(writer, timeline->banks[bank]);
        ttg_put_close(writer, '}');
    }
    ttg_put_close(writer, ']');
}

void ttg_put_time(struct ttg_writer *writer)
{
    const struct ttg_timeline *timeline = writer->report->timeline;
    if (!timeline)
        return;
    ttg_put_open(writer, "time", '{');
    ttg_put_count(writer, "cycles", timeline->device_cycles);
    ttg_put_real(writer, "microseconds", timeline->microseconds);
    ttg_put_real(writer, "tflops", timeline->tflops);
    ttg_put_real(writer, "utilisation", timeline->utilisation);
    ttg_put_real(writer, "dramUtilisation", timeline->dram_utilisation);
    ttg_put_text(writer, "bottleneck", timeline->bottleneck);
    ttg_put_count(writer, "unexplainedWaits", timeline->unexplained_waits);
    ttg_put_bool(writer, "sketched", timeline->grain > 0);
    put_activities(writer);
    put_loads(writer, timeline, writer->report->plan->chip->arch);
    ttg_put_tracks(writer);
    ttg_put_cb_levels(writer);
    ttg_put_transfers(writer);
    ttg_put_close(writer, '}');
}
