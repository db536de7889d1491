// What follows a kernel's defines, before its first line.
#pragma once
#define TTGRID_CONFIGURED
#include <api/compile_time_args.h>
#include <ttgrid_cxx/configured.h>

#ifndef TTGRID_COMPUTE
#include <ttgrid_cxx/habits.h>
#endif

#ifdef TTGRID_HAS_BINDINGS
#include <experimental/kernel_args.h>
#endif
