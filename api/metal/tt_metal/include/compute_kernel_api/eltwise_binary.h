#include "ttgrid_compute/first_generation.h"
