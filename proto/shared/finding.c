#include "proto/shared/finding.h"

const char *const ttg_processor_names[TTG_PROCESSORS] = {"RISCV_0", "RISCV_1", "compute"};
