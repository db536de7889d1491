/* What the daemon knows of who wrote a tensor, and of its part of the shadow plane. It is the one part of a buffer that
 * changes during a run. */
#pragma once
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "proto/shared/finding.h"

/* The router's record of the transfers into a page. It alone sees the values that they replace. */
struct ttg_page_claim {
    struct ttg_site writer;   /* of the latest */
    uint32_t start, end;      /* the bytes that this thread has written in one stretch */
    struct ttg_site clash[2]; /* a writer, and another thread that changed its values; offsets of 0 if there is none */
    uint64_t digest;          /* in L1: of the whole page, if the latest transfer filled it with more than zeros */
    bool replaced;            /* in L1: the first transfer changed values that had been put there in this program */
};

/* The analysis's record of a page, in the order of the event log. */
struct ttg_page_history {
    struct ttg_site writer, packer; /* offsets of 0 if there was none */
    uint32_t source;                /* the L1 address that the writer sent, or 0 */
    bool consumed;                  /* read since the last write */
    bool relayed;                   /* read after any write */
};

/* A page's last writer, in terms that outlast the program. */
struct ttg_page_author {
    uint16_t core, processor;
    uint32_t line;
    const char *file; /* one of the ledger's files, or NULL if the writer is not known */
};

struct ttg_ledger {
    bool current;        /* its marks are up to date; otherwise the next checked launch makes them */
    _Atomic bool marked; /* some of its marks may not be zero */
    bool has_values;     /* an earlier program may have written it */
    uint8_t label;
    bool written;             /* by the host, or as far as can be told by a program */
    uint64_t revision;        /* rises whenever it may have been written */
    uint64_t padding_seen;    /* the revision whose padding was last looked at */
    bool padded_on_purpose;   /* its last writer was an operation that fills padding */
    uint32_t non_finite;      /* the kinds of value that it held, as chip/finite.h has them */
    uint64_t non_finite_seen; /* at this revision less one, or never if 0 */
    bool is_read;             /* the last program to look for those has read values that it had not written */
    _Atomic bool in_play;     /* these two are plan/in_play.c's */
    uint32_t play_index;

    /* For one program. The arrays have an entry for each page, and are made at the first write. */
    _Atomic bool touched; /* by a transfer of a program that is not checked */
    pthread_mutex_t lock; /* for claims */
    struct ttg_page_claim *claims;
    struct ttg_page_history *history;

    struct ttg_page_author *authors;
    struct ttg_ledger_file {
        struct ttg_ledger_file *next;
        char name[];
    } * files;
};

/* Drops what it holds for one program. */
void ttg_ledger_end_program(struct ttg_ledger *ledger);

/* Frees all that it points to. */
void ttg_ledger_release(struct ttg_ledger *ledger);
