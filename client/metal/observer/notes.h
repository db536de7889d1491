/* What the observer has seen of tt-metal's host, for the device library. Without the observer every call is harmless.
 * One thread at a time may make these calls. */
#pragma once
#include "client/lib/device.h"
#include "client/metal/observer/observer.h"

/* False if the observer is not loaded, or this release hides its buffers. The checks that need tensors are then off. */
bool ttg_notes_know_buffers(void);

/* For every write of the host that reaches shared memory. bank is a DRAM bank or a core's index. It asks nothing of the
 * daemon. */
void ttg_notes_host_wrote(const struct ttg_chip *chip, bool dram, uint32_t bank, uint64_t address);

/* Before each launch: tells the daemon which buffers have come, gone or been written. */
enum ttgrid_status ttg_notes_update(struct ttgrid_device *device);

/* The same notes, to be sent later. Free them if it succeeds. */
enum ttgrid_status ttg_notes_take(const struct ttg_chip *chip, Ttg__Notes *notes);
void ttg_notes_free(const Ttg__Notes *notes);

/* After each launch: gives the DRAM of freed buffers back to the host. */
void ttg_notes_launched(struct ttgrid_device *device);

/* Has the next notes replace all that the daemon knows. */
void ttg_notes_restart(void);

/* Visits the notes that the daemon has, each valid until `visit` returns. `written` is as it was before the launch,
 * or true if an earlier launch may have written the buffer. */
void ttg_notes_each(const struct ttg_chip *chip, void (*visit)(void *context, const Ttg__Notes__Note *note),
                    void *context);

/* Whether a live buffer holds that address of a core's L1. */
bool ttg_notes_in_l1_buffer(const struct ttg_chip *chip, uint32_t core, uint32_t address);

/* Once in each launch: the operation that it belongs to. */
void ttg_notes_operation(struct ttg_operation_note *operation);

/* These are the members of struct ttg_observer. */
void ttg_notes_want_operands(void);
const struct ttg_seen_operands *ttg_notes_operands(void);
void ttg_notes_attach(const struct ttg_device_calls *calls);
bool ttg_notes_are_asynchronous(void);
