#pragma once
#include <experimental/core_local_mem.h>
