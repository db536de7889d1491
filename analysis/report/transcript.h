/* What a program printed, kept for its report: the beginning and the end, if there is much. */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct ttg_passage {
    struct ttg_passage *next;
    uint32_t core, stream; /* TTG_STREAMS for a word from the daemon */
    char text[];           /* whole lines */
};

struct ttg_passages {
    struct ttg_passage *first, *last;
    size_t bytes;
};

/* Zeroed memory is an empty transcript. */
struct ttg_transcript {
    struct ttg_passages head, tail;
    uint64_t lines_left_out; /* between the two */
};

void ttg_transcript_add(struct ttg_transcript *transcript, uint32_t core, uint32_t stream, const char *text);
void ttg_transcript_free(struct ttg_transcript *transcript);
