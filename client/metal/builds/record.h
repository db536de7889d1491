/* One of tt-metal's kernel builds, read from the stand-in's record and from the files that tt-metal generated. Nothing
 * here names the build's folder, so builds that differ only in that share a module. */
#pragma once
#include "client/metal/builds/builds.h"
#include "client/metal/builds/descriptors.h"
#include "proto/shared/control.h"

struct ttg_recorded_define {
    char *name, *value;
};

struct ttg_build_record {
    char *source;   /* a path in the real tree, where the build named the overlay */
    bool in_file;   /* otherwise the kernel came as text, and `source` only names it */
    char *text;     /* what to compile, generated headers included; NULL if that is just the file */
    char *firmware; /* the file around the kernel that tt-metal would compile, or NULL */
    enum ttg_processor processor;
    uint32_t noc;
    bool dynamic_noc;
    char *descriptors_text;
    struct ttg_descriptors descriptors;
    uint32_t *args;
    struct ttg_recorded_define *defines;
    char **folders; /* where tt-metal's compiler would look for headers */
    struct ttg_scratchpad *scratchpads;
    size_t arg_count, define_count, folder_count, scratchpad_count;
};

/* `folder` is the one that a token names. Free the record whatever the result. */
enum ttgrid_status ttg_build_record_read(const char *folder, const char *tree, struct ttg_build_record *record);
void ttg_build_record_free(struct ttg_build_record *record);
