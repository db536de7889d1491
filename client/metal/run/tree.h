/* A tt-metal tree: the folder ttnn of an installed wheel, or a source checkout. */
#pragma once
#include "client/metal/run/paths.h"

struct ttg_metal_tree {
    char path[PATH_MAX];   /* a real path */
    char record[PATH_MAX]; /* the wheel's list of its files; empty for a checkout */
    char release[64];      /* the wheel's version, or else what its headers show, such as "0.81" */
};

/* folder is a tree, or holds one called ttnn, as site-packages does. */
bool ttg_metal_tree_at(const char *folder, struct ttg_metal_tree *tree);
/* The innermost tree that a file is part of. */
bool ttg_metal_tree_around(const char *file, struct ttg_metal_tree *tree);

/* 81 for "0.81.1" and for "v0.81.0-rc3". 0 for what is no version. */
unsigned long ttg_release_number(const char *release);
