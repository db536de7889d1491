/* The reduce helper, for compute kernels in C or C++. */
#pragma once
#include "../../lib/reduce.h"
