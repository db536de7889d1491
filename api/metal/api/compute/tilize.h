#include "ttgrid_compute/second_generation.h"
