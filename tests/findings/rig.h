/* Runs the scenarios in tests/findings/kernels. Their notation is described in kernels/scenario.h. */
#pragma once
#include "tests/findings/kernels/scenario.h"
#include "tests/support/support.h"

struct scenario {
    const char *file, *name, *verdict, *words;
    uint32_t line;
    uint32_t blamed; /* a line, or 0 if none is marked */
    uint32_t parties[4], party_count;
    uint32_t rounds;
    struct scenario *next;
};

/* The scenarios of a kernel file, of which there is at least one. */
struct scenario *scenarios_in(const char *file);
struct scenario *scenario_named(const char *file, const char *name);
bool has_option(const struct scenario *scenario, const char *option);

/* The number after "option=", or 0. */
uint32_t option_value(const struct scenario *scenario, const char *option);

struct rig {
    struct ttgrid_device *device;
    struct ttgrid_tensor *tensors[COMMON_ROWS + 1];
};

/* There is one for each architecture, made at its first use. */
struct rig *rig_for(const struct scenario *scenario);

/* Adds the scenario's own options to those given. */
struct ttgrid_result *rig_run(const struct scenario *scenario, struct ttgrid_settings *options);

/* Fails the test, and returns false, unless the result is what the scenario says. */
bool expect_verdict(const struct scenario *scenario, struct ttgrid_result *result);
