#include "analysis/report/transcript.h"

#include <stdlib.h>
#include <string.h>

enum { PART_BYTES = 96 << 10 };

static size_t bytes_of(const char *text) { return sizeof(struct ttg_passage) + strlen(text) + 1; }

static void leave_out(struct ttg_transcript *transcript, const char *text)
{
    for (; *text; text++)
        transcript->lines_left_out += *text == '\n';
}

static void drop_first(struct ttg_passages *passages)
{
    struct ttg_passage *first = passages->first;
    passages->first = first->next;
    passages->bytes -= bytes_of(first->text);
    free(first);
}

void ttg_transcript_add(struct ttg_transcript *transcript, uint32_t core, uint32_t stream, const char *text)
{
    size_t bytes = bytes_of(text);
    struct ttg_passage *passage = bytes <= PART_BYTES ? malloc(bytes) : NULL;
    if (!passage) {
        leave_out(transcript, text);
        return;
    }
    *passage = (struct ttg_passage){.core = core, .stream = stream};
    memcpy(passage->text, text, bytes - sizeof *passage);
    struct ttg_passages *part = transcript->head.bytes < PART_BYTES ? &transcript->head : &transcript->tail;
    while (part == &transcript->tail && part->first && part->bytes + bytes > PART_BYTES) {
        leave_out(transcript, part->first->text);
        drop_first(part);
    }
    *(part->first ? &part->last->next : &part->first) = passage;
    part->last = passage;
    part->bytes += bytes;
}

void ttg_transcript_free(struct ttg_transcript *transcript)
{
    while (transcript->head.first)
        drop_first(&transcript->head);
    while (transcript->tail.first)
        drop_first(&transcript->tail);
}
