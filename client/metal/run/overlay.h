/* The folder through which tt-metal sees a tree, the stand-in compiler and the device library. There is one in the
 * cache for each tree and each installation of ttgrid, and any number of commands can use it at once.
 *
 *   tree, parts     links to the tree, and to the installed device library, stand-in and observer
 *   root/           links to the tree's own entries, but for runtime/sfpi, which holds the stand-in
 *   BOARD/          the device library and the descriptors of a board
 *   builds/, logs/  tt-metal's */
#pragma once
#include "client/metal/run/boards.h"
#include "client/metal/run/tree.h"

struct ttg_overlay {
    char root[PATH_MAX], device_library[PATH_MAX], builds[PATH_MAX], logs[PATH_MAX];
    char observer[PATH_MAX]; /* empty if it is not installed */
};

/* It stays until this process and those forked from it have ended, or have called exec. */
enum ttgrid_status ttg_overlay_open(const struct ttg_metal_tree *tree, const struct ttg_board *board,
                                    struct ttg_overlay *overlay);
