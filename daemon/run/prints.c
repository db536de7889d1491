#include "daemon/run/prints.h"

#include <stdlib.h>
#include <string.h>

#include "proto/shared/futex.h"

static void append(struct ttg_prints *prints, uint32_t core, uint32_t stream, const char *text, size_t length)
{
    struct ttg_printout *printout = malloc(sizeof *printout + length + 2);
    if (!printout)
        return;
    *printout = (struct ttg_printout){.core = core, .stream = stream};
    memcpy(printout->text, text, length);
    if (length == 0 || text[length - 1] != '\n')
        printout->text[length++] = '\n';
    printout->text[length] = '\0';
    ttg_transcript_add(&prints->transcript, core, stream, printout->text);
    pthread_mutex_lock(&prints->lock);
    *(prints->last ? &prints->last->next : &prints->first) = printout;
    prints->last = printout;
    pthread_mutex_unlock(&prints->lock);
}

void ttg_prints_add_notice(struct ttg_prints *prints, const char *text)
{
    append(prints, 0, TTG_STREAMS, text, strlen(text));
}

/* A line that was longer than the ring goes on without a byte for its stream. */
static void append_compute(struct ttg_prints *prints, uint32_t core, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        if (*text >= TTG_STREAM_UNPACK && *text < TTG_STREAMS)
            prints->last_trisc[core] = (uint8_t)(*text++ - TTG_STREAM_UNPACK);
        const char *newline = memchr(text, '\n', (size_t)(end - text)), *next = newline ? newline + 1 : end;
        append(prints, core, TTG_STREAM_UNPACK + prints->last_trisc[core], text, (size_t)(next - text));
        text = next;
    }
}

static void collect_thread(struct ttg_prints *prints, const struct ttg_plan *plan, uint32_t core, uint32_t processor,
                           bool at_end)
{
    struct ttg_core_block *block = ttg_plan_core(plan, core).block;
    uint32_t *taken = &prints->taken[core * TTG_PROCESSORS + processor];
    uint32_t waiting = atomic_load(&block->threads[processor].printed) - *taken;
    if (waiting == 0 || waiting > TTG_PRINT_BYTES)
        return;
    char text[TTG_PRINT_BYTES];
    for (uint32_t i = 0; i < waiting; i++) {
        char letter = block->prints[processor][(*taken + i) % TTG_PRINT_BYTES];
        text[i] = (char)(letter == '\0' ? ' ' : letter);
    }
    const char *newline = memrchr(text, '\n', waiting);
    uint32_t length = newline ? (uint32_t)(newline - text) + 1 : 0;
    if (at_end || (length == 0 && waiting == TTG_PRINT_BYTES))
        length = waiting;
    if (length == 0)
        return;
    if (prints->bytes < TTG_MAX_PRINT_BYTES) {
        if (processor == TTG_COMPUTE)
            append_compute(prints, core, text, length);
        else
            append(prints, core, processor, text, length);
        prints->bytes += length;
        if (prints->bytes >= TTG_MAX_PRINT_BYTES)
            ttg_prints_add_notice(prints,
                                  "the kernels have printed 16 MiB, the limit for one program; the rest is dropped");
    }
    *taken += length;
    atomic_store(&block->threads[processor].print_taken, *taken);
    ttg_futex_wake(&block->threads[processor].print_taken);
}

void ttg_prints_collect(struct ttg_prints *prints, const struct ttg_plan *plan, bool at_end)
{
    for (uint32_t core = 0; core < plan->chip->cores; core++)
        for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
            if (ttg_runs(plan, core, processor))
                collect_thread(prints, plan, core, processor, at_end);
}

struct ttg_printout *ttg_prints_take(struct ttg_prints *prints)
{
    pthread_mutex_lock(&prints->lock);
    struct ttg_printout *first = prints->first;
    prints->first = prints->last = NULL;
    pthread_mutex_unlock(&prints->lock);
    return first;
}
