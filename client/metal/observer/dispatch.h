/* The calls of tt-metal's dispatch that the observer hands to the device library. */
#pragma once
#include "client/metal/observer/observer.h"

/* These are members of struct ttg_observer. */
void ttg_dispatch_attach(const struct ttg_device_calls *calls);
bool ttg_dispatch_is_asynchronous(void);

/* Whether this thread has made a program since it last asked. */
bool ttg_dispatch_made_program(void);
