/* Each stream's spans and zones, and the critical path.
 *
 * A span is written as its length and its kind, and on the critical path its core. If there are too many, neighbours
 * shorter than a grain are merged: -n, then n such spans that each sum up one activity. Totals stay exact. */
#include <string.h>

#include "analysis/report/writer.h"

enum { MAX_SPANS = 400000, MAX_STEPS = 30000, MAX_ZONES = 40000, MAX_KINDS = 8000, MAX_ZONE_KINDS = 2000 };
enum { ZONE_DEPTHS = 32 };

#define NO_SUBJECT UINT32_MAX

/* What spans have in common. */
struct kind {
    struct kind_key {
        uint32_t site, subject;
        uint16_t kernel, stream;
        uint32_t activity;
    } key;
    uint64_t cycles, critical_cycles;
    uint64_t core; /* any that has it */
};

struct zone_kind {
    struct zone_key {
        uint32_t site;
        uint16_t kernel, stream;
        char name[56];
    } key;
    uint64_t count, cycles, longest;
    uint64_t core;
};

struct tracks {
    struct ttg_writer *writer;
    const struct ttg_plan *plan;
    const struct ttg_timeline *timeline;
    struct ttg_table kinds, zone_kinds;
};

/* One stream's spans, or with no track the critical path. */
struct lane {
    const struct ttg_track *track;
    uint32_t core, stream;
    size_t count;
};

struct piece {
    uint64_t cycles;
    uint32_t core, stream, activity, site, subject;
};

static uint32_t lane_count(const struct tracks *tracks) { return tracks->plan->chip->cores * TTG_STREAMS; }

static struct lane lane_at(const struct tracks *tracks, uint32_t index)
{
    const struct ttg_track *track = &tracks->timeline->tracks[index / TTG_STREAMS][index % TTG_STREAMS];
    return (struct lane){track, index / TTG_STREAMS, index % TTG_STREAMS, track->span_count};
}

static struct piece piece_at(const struct tracks *tracks, struct lane lane, size_t index)
{
    if (!lane.track) {
        const struct ttg_critical_step *step = &tracks->timeline->critical_path[index];
        return (struct piece){step->end - step->start, step->core, step->stream,
                              step->activity,          step->site, NO_SUBJECT};
    }
    const struct ttg_span *span = &lane.track->spans[index];
    bool has_subject = span->activity == TTG_WAITING_CB_PAGES || span->activity == TTG_WAITING_CB_SPACE ||
                       span->activity == TTG_WAITING_SEMAPHORE;
    return (struct piece){span->end - span->start, lane.core,  lane.stream,
                          span->activity,          span->site, has_subject ? span->subject : NO_SUBJECT};
}

static uint16_t kernel_of(const struct tracks *tracks, uint32_t core, uint32_t stream)
{
    return tracks->plan->cores[core].kernels[ttg_stream_processor(stream)];
}

/* Returns TTG_NO_ITEM if memory is short. */
static uint32_t kind_of(struct tracks *tracks, struct piece piece)
{
    struct kind_key key = {piece.site, piece.subject, kernel_of(tracks, piece.core, piece.stream),
                           (uint16_t)piece.stream, piece.activity};
    if (tracks->kinds.count >= MAX_KINDS && ttg_table_find(&tracks->kinds, &key) == TTG_NO_ITEM) {
        key.site = 0;
        key.subject = NO_SUBJECT;
    }
    return ttg_table_add(&tracks->kinds, &tracks->writer->budget, &key);
}

static void tally_spans(struct tracks *tracks, struct lane lane)
{
    for (size_t i = 0; i < lane.count; i++) {
        struct piece piece = piece_at(tracks, lane, i);
        uint32_t number = kind_of(tracks, piece);
        if (number == TTG_NO_ITEM)
            return;
        struct kind *kind = ttg_table_item(&tracks->kinds, number);
        kind->core = piece.core;
        *(lane.track ? &kind->cycles : &kind->critical_cycles) += piece.cycles;
    }
}

struct group {
    uint32_t pieces, activities; /* the latter is a mask */
    uint64_t cycles[TTG_ACTIVITIES];
    struct piece longest[TTG_ACTIVITIES];
};

/* Takes one piece, and if it is short its short neighbours until they fill a grain. */
static void gather(const struct tracks *tracks, struct lane lane, size_t first, uint64_t grain, struct group *group)
{
    group->pieces = group->activities = 0;
    uint64_t total = 0;
    do {
        struct piece piece = piece_at(tracks, lane, first + group->pieces);
        if (group->pieces > 0 && piece.cycles >= grain)
            return;
        bool known = group->activities >> piece.activity & 1;
        group->cycles[piece.activity] = (known ? group->cycles[piece.activity] : 0) + piece.cycles;
        if (!known || piece.cycles > group->longest[piece.activity].cycles)
            group->longest[piece.activity] = piece;
        group->activities |= 1U << piece.activity;
        group->pieces++;
        total += piece.cycles;
    } while (total < grain && first + group->pieces < lane.count);
}

static size_t count_spans(const struct tracks *tracks, struct lane lane, uint64_t grain)
{
    size_t count = 0;
    struct group group;
    for (size_t i = 0; i < lane.count; i += group.pieces) {
        gather(tracks, lane, i, grain, &group);
        count += (size_t)__builtin_popcount(group.activities);
    }
    return count;
}

static void put_spans(struct tracks *tracks, const char *key, struct lane lane, uint64_t grain)
{
    struct ttg_writer *writer = tracks->writer;
    struct group group;
    ttg_put_open(writer, key, '[');
    for (size_t i = 0; i < lane.count; i += group.pieces) {
        gather(tracks, lane, i, grain, &group);
        if (group.pieces > 1)
            ttg_put_integer(writer, NULL, -__builtin_popcount(group.activities));
        for (uint32_t activity = 0; activity < TTG_ACTIVITIES; activity++) {
            if (!(group.activities >> activity & 1))
                continue;
            ttg_put_count(writer, NULL, group.cycles[activity]);
            ttg_put_count(writer, NULL, kind_of(tracks, group.longest[activity]));
            if (!lane.track)
                ttg_put_count(writer, NULL, group.longest[activity].core);
        }
    }
    ttg_put_close(writer, ']');
}

/* Returns TTG_NO_ITEM for a zone that is left out. */
static uint32_t zone_kind_of(struct tracks *tracks, struct lane lane, const struct ttg_zone *zone)
{
    struct zone_key key = {zone->site, kernel_of(tracks, lane.core, lane.stream), (uint16_t)lane.stream, ""};
    memcpy(key.name, zone->name, strnlen(zone->name, sizeof zone->name));
    return tracks->zone_kinds.count < MAX_ZONE_KINDS ? ttg_table_add(&tracks->zone_kinds, &tracks->writer->budget, &key)
                                                     : ttg_table_find(&tracks->zone_kinds, &key);
}

static void tally_zones(struct tracks *tracks, struct lane lane)
{
    for (size_t i = 0; i < lane.track->zone_count; i++) {
        const struct ttg_zone *zone = &lane.track->zones[i];
        uint32_t number = zone_kind_of(tracks, lane, zone);
        if (number == TTG_NO_ITEM)
            continue;
        struct zone_kind *kind = ttg_table_item(&tracks->zone_kinds, number);
        uint64_t cycles = zone->end - zone->start;
        kind->core = lane.core;
        kind->count++;
        kind->cycles += cycles;
        kind->longest = cycles > kind->longest ? cycles : kind->longest;
    }
}

/* Of the zones shorter than a grain, keeps one a grain at each depth. Returns how many zones are kept. */
static size_t sample_zones(struct tracks *tracks, struct lane lane, uint64_t grain, bool write)
{
    uint64_t due[ZONE_DEPTHS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < lane.track->zone_count; i++) {
        const struct ttg_zone *zone = &lane.track->zones[i];
        if (zone->depth >= ZONE_DEPTHS || (zone->start < due[zone->depth] && zone->end - zone->start < grain))
            continue;
        due[zone->depth] = zone->start + grain;
        count++;
        uint32_t kind = write ? zone_kind_of(tracks, lane, zone) : TTG_NO_ITEM;
        const uint64_t fields[] = {zone->start, zone->end - zone->start, zone->depth, kind};
        for (size_t field = 0; field < sizeof fields / sizeof fields[0] && kind != TTG_NO_ITEM; field++)
            ttg_put_count(tracks->writer, NULL, fields[field]);
    }
    return count;
}

static uint64_t find_grain(struct tracks *tracks, bool of_zones)
{
    /* The spans of a sketch are in no real order within its grain, and must not pass for exact. */
    for (uint64_t grain = 2 * tracks->timeline->grain;; grain = ttg_coarser(grain)) {
        size_t count = 0, limit = of_zones ? MAX_ZONES : MAX_SPANS;
        for (uint32_t i = 0; i < lane_count(tracks) && count <= limit; i++)
            count += of_zones ? sample_zones(tracks, lane_at(tracks, i), grain, false)
                              : count_spans(tracks, lane_at(tracks, i), grain);
        if (count <= limit)
            return grain;
    }
}

static void put_track(struct tracks *tracks, struct lane lane, uint64_t grain, uint64_t zone_grain)
{
    struct ttg_writer *writer = tracks->writer;
    ttg_put_open(writer, NULL, '{');
    ttg_put_count(writer, "core", lane.core);
    ttg_put_count(writer, "stream", lane.stream);
    ttg_put_count(writer, "start", lane.track->start);
    ttg_put_count(writer, "end", lane.track->end);
    ttg_put_open(writer, "cycles", '[');
    for (uint32_t activity = 0; activity < TTG_ACTIVITIES; activity++)
        ttg_put_count(writer, NULL, lane.track->cycles[activity]);
    ttg_put_close(writer, ']');
    put_spans(tracks, "spans", lane, grain);
    ttg_put_open(writer, "zones", '[');
    sample_zones(tracks, lane, zone_grain, true);
    ttg_put_close(writer, ']');
    ttg_put_close(writer, '}');
}

static void put_origin(struct ttg_writer *writer, uint32_t core, uint32_t stream, uint32_t site)
{
    ttg_put_count(writer, "stream", stream);
    ttg_put_place(writer, ttg_source_place(writer->report->sources, ttg_stream_site(core, stream, site)), false);
}

static void put_kind(const struct tracks *tracks, const struct kind *kind)
{
    struct ttg_writer *writer = tracks->writer;
    ttg_put_open(writer, NULL, '{');
    put_origin(writer, (uint32_t)kind->core, kind->key.stream, kind->key.site);
    ttg_put_count(writer, "kernel", kind->key.kernel);
    ttg_put_count(writer, "activity", kind->key.activity);
    if (kind->key.subject != NO_SUBJECT && kind->key.activity == TTG_WAITING_SEMAPHORE)
        ttg_put_text(writer, "word", ttg_l1_phrase(tracks->plan, (uint32_t)kind->core, kind->key.subject).text);
    else if (kind->key.subject != NO_SUBJECT)
        ttg_put_count(writer, "cb", kind->key.subject);
    ttg_put_count(writer, "cycles", kind->cycles);
    ttg_put_count(writer, "critical", kind->critical_cycles);
    ttg_put_close(writer, '}');
}

static void put_zone_kind(struct ttg_writer *writer, const struct zone_kind *kind)
{
    ttg_put_open(writer, NULL, '{');
    put_origin(writer, (uint32_t)kind->core, kind->key.stream, kind->key.site);
    ttg_put_text(writer, "name", kind->key.name);
    ttg_put_count(writer, "count", kind->count);
    ttg_put_count(writer, "cycles", kind->cycles);
    ttg_put_count(writer, "longest", kind->longest);
    ttg_put_close(writer, '}');
}

static void put_kinds(const struct tracks *tracks)
{
    ttg_put_open(tracks->writer, "kinds", '[');
    for (uint32_t i = 0; i < tracks->kinds.count; i++)
        put_kind(tracks, ttg_table_item(&tracks->kinds, i));
    ttg_put_close(tracks->writer, ']');
    ttg_put_open(tracks->writer, "zoneKinds", '[');
    for (uint32_t i = 0; i < tracks->zone_kinds.count; i++)
        put_zone_kind(tracks->writer, ttg_table_item(&tracks->zone_kinds, i));
    ttg_put_close(tracks->writer, ']');
}

static void put_critical_path(struct tracks *tracks)
{
    struct lane path = {.count = tracks->timeline->critical_step_count};
    uint64_t grain = 0;
    while (count_spans(tracks, path, grain) > MAX_STEPS)
        grain = ttg_coarser(grain);
    tally_spans(tracks, path);
    ttg_put_count(tracks->writer, "pathStart", path.count > 0 ? tracks->timeline->critical_path[0].start : 0);
    put_spans(tracks, "path", path, grain);
}

void ttg_put_tracks(struct ttg_writer *writer)
{
    struct tracks tracks = {writer,
                            writer->report->plan,
                            writer->report->timeline,
                            {.key_bytes = sizeof(struct kind_key), .item_bytes = sizeof(struct kind)},
                            {.key_bytes = sizeof(struct zone_key), .item_bytes = sizeof(struct zone_kind)}};
    put_critical_path(&tracks);
    uint64_t grain = find_grain(&tracks, false), zone_grain = find_grain(&tracks, true);
    ttg_put_count(writer, "grain", grain);
    ttg_put_count(writer, "zoneGrain", zone_grain);
    ttg_put_open(writer, "tracks", '[');
    for (uint32_t i = 0; i < lane_count(&tracks); i++) {
        struct lane lane = lane_at(&tracks, i);
        if (!lane.track->runs)
            continue;
        tally_spans(&tracks, lane);
        tally_zones(&tracks, lane);
        put_track(&tracks, lane, grain, zone_grain);
    }
    ttg_put_close(writer, ']');
    put_kinds(&tracks);
    ttg_table_free(&tracks.kinds);
    ttg_table_free(&tracks.zone_kinds);
}
