/* Pooling. The unpacker tilizes the rows of a window in one call, and the matrix unit reduces its tiles in others. */
#pragma once

void ttg_pooling_reset(void);
