#include "ttgrid_compute/reduce_helper.h"
