/* Keeps a process's devices from its forked children. A child that held a device's socket would keep the job and the
 * private daemon alive after the client's death, and one that held its eventfd could cancel the parent's run. */
#pragma once
#include "client/lib/device.h"

/* From now until it is forgotten, every child closes its copies of this device's descriptors as it is forked. */
enum ttgrid_status ttg_forks_guard(struct ttgrid_device *device);
/* Closes the device's socket and eventfd. Also takes a device that could not be guarded. */
void ttg_forks_forget(struct ttgrid_device *device);

/* No thread forks between these two, so that a child never finds a descriptor half opened or half closed. */
void ttg_forks_pause(void);
void ttg_forks_resume(void);
