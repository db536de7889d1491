/* The traces of several programs, as one. */
#pragma once
#include "client/lib/result.h"

/* A timeline in Chrome's format that is written as its programs come. Set `out`, and zero the rest. */
struct ttg_joined_trace {
    FILE *out;
    uint32_t programs;
    double end; /* of the last event */
    bool has_events;
    bool failed; /* memory ran out */
};

void ttg_timeline_append(struct ttg_joined_trace *join, ProtobufCBinaryData trace);
/* Needs at least one program. */
void ttg_timeline_finish(struct ttg_joined_trace *join);

/* rendering is TTGRID_AS_TRACE or TTGRID_AS_NOC_TRACE. Returns false if memory ran out. */
bool ttg_write_joined_trace(FILE *out, const struct ttgrid_result *result, enum ttgrid_rendering rendering);
