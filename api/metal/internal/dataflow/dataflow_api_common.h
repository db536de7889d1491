#pragma once
#include <ttgrid_cxx/transfers.h>
