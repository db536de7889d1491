/* Requests that take a while, during which the device shows progress and prints, and can be cancelled. */
#pragma once
#include "client/lib/device.h"

/* Sends the request, and stores its final reply for the caller to free. Prints are added to result. */
enum ttgrid_status ttg_await_reply(struct ttgrid_device *device, Ttg__Request *request, Ttg__Reply__BodyCase expected,
                                   struct ttgrid_result *result, Ttg__Reply **reply);

void ttg_show_print(struct ttgrid_device *device, struct ttgrid_result *result, const Ttg__Print *print);
