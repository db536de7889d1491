/* Copies of a user's C++ kernel and of its own headers, in which long and size_t have 32 bits. */
#pragma once
#include "compiler/product.h"

struct ttg_narrow_sources {
    struct ttg_strings originals; /* the kernel's source first */
    struct ttg_strings copies;    /* in the same order, in the scratch folder */
    char unit[PATH_MAX];          /* one that includes the copies; or empty, if the originals are to be built */
    bool needed;                  /* the originals have such a type */
};

/* Fills a zeroed struct. Free it whatever the result. */
bool ttg_narrow_sources_make(struct ttg_narrow_sources *sources, struct ttg_product *module);

/* Puts the originals in place of their copies, in a list of the files that the compiler read. */
void ttg_narrow_sources_restore(const struct ttg_narrow_sources *sources, struct ttg_strings *inputs);

void ttg_narrow_sources_free(struct ttg_narrow_sources *sources);
