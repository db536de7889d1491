/* Small programs over the real parking, router and hang proof, for the explorer. */
#pragma once
#include "tests/robust/interleave/explorer.h"

enum scenario {
    CB_HANDSHAKE,          /* two threads pass two pages through a CB of one */
    SEMAPHORE_ROUND_TRIP,  /* two cores signal each other through the router */
    ONE_THREAD_ROUND_TRIP, /* the same, where each is on one thread and leaves the router's waking to the last */
    CB_STARVED,            /* the consumer waits for one page too many */
    STOP_WHILE_PARKING,    /* the daemon stops a thread that waits in vain */
};

/* Faults that are put in on purpose, to show that the search finds such things. */
enum sabotage { NO_SABOTAGE, PROOF_SCANS_ONCE, WAKE_BEFORE_CHANGE };

struct exploration explore_scenario(enum scenario scenario, enum sabotage sabotage);
