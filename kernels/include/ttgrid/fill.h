/* Scalers, masks, constants and padding, for data-movement kernels in C or C++. */
#pragma once
#include "../../lib/fill.h"
