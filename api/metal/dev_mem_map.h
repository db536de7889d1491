#pragma once
#include <ttgrid_cxx/base.h>
