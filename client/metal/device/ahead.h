/* Building a kernel while tt-metal's host is still getting its program ready. */
#pragma once
#include "client/metal/device/launch.h"

/* The stand-in compiler has just left its record in this folder. What fails here fails again at the launch. */
void ttg_host_build_ahead(struct ttg_host_launcher *launcher, const char *folder);
