/* What the builder and ttgrid-run must agree on: where a C++ compiler is looked for, and where it looks. */
#pragma once

/* clang comes first: with its precompiled headers, a kernel takes a fraction of the time. */
#define TTG_CXX_NAMES                                                                                                  \
    "clang++-19", "clang++", "clang++-20", "clang++-21", "clang++-22", "clang++-23", "g++", "c++", "g++-14", "g++-15", \
        "g++-16"

#define TTG_COMPILER_ADVICE "install clang 19 or later (on Debian, apt install clang-19)"

/* The folders of api/ that are searched before a tree's, in order. */
#define TTG_FOLDERS_OVER_TREE "llk", "llk_forwarders", "sfpi/over_tree", "sfpi", "tree", "platform", "tree_forwarders"
