/* Whose fault it is that a request was not carried out. The values travel in a Failure. */
#pragma once

enum ttg_failure_kind {
    TTG_BAD_INPUT, /* nothing ran */
    TTG_COMPILE_ERROR,
    TTG_DEVICE_FULL, /* the chip's L1 or DRAM has no room for the buffer */
    TTG_HOST_SHORTAGE,
    TTG_CANCELLED,
    TTG_WRONG_VERSION,
};
