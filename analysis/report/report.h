/* The report: one web page that holds a program's data and the code that draws it. */
#pragma once
#include "analysis/digest.h"
#include "analysis/hangs/wait_graph.h"
#include "analysis/report/transcript.h"
#include "analysis/timing/timeline.h"

struct ttg_report {
    const char *name;      /* may be empty */
    const char *resources; /* the folder that the paths of built-in kernels are relative to */
    const struct ttg_plan *plan;
    struct ttg_sources *sources;
    const struct ttg_digest *digest;
    bool launched; /* so the control blocks are this program's */
    bool completed;
    struct ttg_traffic traffic;
    const struct ttg_transcript *transcript;
    const struct ttg_timeline *timeline; /* or NULL */
    const struct ttg_wait_graph *hang;   /* or NULL */
};

/* Returns the page for the caller to free, or NULL if memory is short. It is UTF-8, and its size has a bound that does
 * not depend on the length of the run. */
char *ttg_report_page(const struct ttg_report *report, size_t *size);
