#include "analysis/races/access.h"

struct ttg_access *ttg_access_hold(struct ttg_access *access)
{
    if (access)
        access->references++;
    return access;
}

void ttg_batch_drop(struct ttg_batch *batch)
{
    if (batch && --batch->references == 0)
        free(batch);
}

void ttg_access_drop(struct ttg_access *access)
{
    if (!access || --access->references > 0)
        return;
    ttg_batch_drop(access->batch);
    ttg_clock_drop(&access->clock);
    free(access);
}

/* A sighting that has been forgotten is assumed to be known: a miss costs less than a false alarm. */
static bool vouches(const struct ttg_witness *witness, uint32_t sequence, const struct ttg_clock *clock)
{
    uint32_t known = ttg_clock_get(clock, witness->stream_id);
    if (known < witness->first_epoch)
        return false;
    for (uint32_t i = 0; i < TTG_SIGHTINGS && i < witness->count; i++)
        if (witness->sightings[i].epoch <= known && witness->sightings[i].sequence >= sequence)
            return true;
    return witness->forgotten_sequence >= sequence;
}

static bool is_proved(const struct ttg_witness *witness, uint32_t place, uint32_t sequence,
                      const struct ttg_clock *clock)
{
    for (; witness; witness = witness->next)
        if ((witness->place == place || witness->place == TTG_ANYWHERE) && vouches(witness, sequence, clock))
            return true;
    return false;
}

bool ttg_ended_before(const struct ttg_access *access, uint32_t place, const struct ttg_clock *clock)
{
    if (!access->channel)
        return ttg_began_before(access, clock);
    if (access->batch && access->batch->epoch != 0 && ttg_clock_get(clock, access->stream_id) >= access->batch->epoch)
        return true;
    if (access->kind == TTG_ACCESS_WRITE_SOURCE)
        return is_proved(access->channel->lane->witnesses, TTG_ANYWHERE, access->sequence, clock);
    return access->kind >= TTG_ACCESS_WRITE_LANDING &&
           is_proved(access->channel->witnesses, place, access->sequence, clock);
}

bool ttg_ordered_before(const struct ttg_access *earlier, const struct ttg_access *later, uint32_t place,
                        const struct ttg_clock *clock)
{
    if (ttg_ended_before(earlier, place, clock))
        return true;
    if (!earlier->channel || !later->channel || earlier->sequence >= later->sequence ||
        !ttg_began_before(earlier, clock))
        return false;
    if (earlier->kind == TTG_ACCESS_WRITE_SOURCE)
        return later->kind >= TTG_ACCESS_WRITE_LANDING && earlier->channel->lane == later->channel->lane;
    if (earlier->channel != later->channel)
        return false;
    /* What follows a write acts behind it at the far end, and a read's data comes back later still. */
    if (earlier->kind == TTG_ACCESS_WRITE_LANDING)
        return later->kind != TTG_ACCESS_WRITE_SOURCE;
    return earlier->kind == TTG_ACCESS_INCREMENT && later->kind == TTG_ACCESS_INCREMENT;
}

static void add_sighting(struct ttg_heap *heap, struct ttg_witness **list, uint32_t sequence, uint32_t place,
                         uint32_t stream_id, uint32_t epoch)
{
    struct ttg_witness *witness = *list;
    while (witness && (witness->stream_id != stream_id || witness->place != place))
        witness = witness->next;
    if (!witness) {
        witness = ttg_heap_new(heap, sizeof *witness);
        *witness = (struct ttg_witness){.next = *list, .stream_id = stream_id, .place = place, .first_epoch = epoch};
        *list = witness;
    } else if (witness->sightings[(witness->count - 1) % TTG_SIGHTINGS].sequence >= sequence) {
        return;
    }
    uint32_t slot = witness->count++ % TTG_SIGHTINGS;
    witness->forgotten_sequence = witness->sightings[slot].sequence;
    witness->sightings[slot].epoch = epoch;
    witness->sightings[slot].sequence = sequence;
}

void ttg_channel_prove(struct ttg_heap *heap, struct ttg_channel *channel, uint32_t sequence, uint32_t place,
                       uint32_t stream_id, uint32_t epoch)
{
    add_sighting(heap, &channel->witnesses, sequence, place, stream_id, epoch);
    add_sighting(heap, &channel->lane->witnesses, sequence, TTG_ANYWHERE, stream_id, epoch);
}

struct ttg_channel *ttg_lane_channel(struct ttg_heap *heap, struct ttg_channel_lane *lane,
                                     const struct ttg_request *request, const struct ttg_target *target)
{
    struct ttg_channel *channel = lane->channels;
    while (channel && !ttg_same_channel(&channel->request, &channel->target, request, target))
        channel = channel->next;
    if (!channel) {
        channel = ttg_heap_new(heap, sizeof *channel);
        *channel = (struct ttg_channel){.next = lane->channels, .lane = lane, .request = *request, .target = *target};
        lane->channels = channel;
    }
    return channel;
}

static void free_witnesses(struct ttg_witness *witness)
{
    for (struct ttg_witness *next; witness; witness = next) {
        next = witness->next;
        free(witness);
    }
}

void ttg_lane_free(struct ttg_channel_lane *lane)
{
    for (struct ttg_channel *channel = lane->channels, *next; channel; channel = next) {
        next = channel->next;
        free_witnesses(channel->witnesses);
        free(channel);
    }
    free_witnesses(lane->witnesses);
}
