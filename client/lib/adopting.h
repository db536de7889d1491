/* Telling the daemon of buffers that the caller has placed itself. */
#pragma once
#include "client/lib/device.h"

/* Sends any number of notes, in as many requests as they need. */
enum ttgrid_status ttg_device_send_notes(struct ttgrid_device *device, const Ttg__Notes *notes);
