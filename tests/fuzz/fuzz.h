/* What libFuzzer calls, and how a target reports a broken promise. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* The files that a fuzzed job can name. Targets run from the top of the source tree. */
#define FUZZ_FILES "tests/fuzz/corpus/npy"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "does not hold: %s\n", #condition), abort()))
