/* Which release of ttnn a program's kernels expect, counted as api/metal/ttgrid_cxx/release.h does: 810 is 0.81. */
#pragma once
#include "compiler/build.h"

/* That of the tree at tt_metal_home, else the one that the job names, else 0. A malformed name fails, tree or none. */
bool ttg_release_find(const struct ttg_build_options *options, uint32_t *release, struct ttg_failure *failure);

/* Whether tt_metal_home is a tree from which kernels take their headers. */
bool ttg_release_gives_headers(const struct ttg_build_options *options);
