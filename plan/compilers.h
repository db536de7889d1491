/* The names under which a C++ compiler is looked for on PATH. */
#pragma once

/* Tenstorrent's compiler is a g++, so that comes first. */
#define TTG_CXX_NAMES                                                                                                  \
    "g++", "clang++-19", "c++", "clang++", "clang++-20", "clang++-21", "clang++-22", "clang++-23", "g++-14", "g++-15", \
        "g++-16"
