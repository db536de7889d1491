// What follows a kernel's defines, before its first line.
#pragma once
#ifdef TTGRID_NAMED_ARGS
#define KERNEL_COMPILE_TIME_ARG_MAP TTGRID_NAMED_ARGS
#endif
#define TTGRID_CONFIGURED
#include <api/compile_time_args.h>
#include <ttgrid_cxx/configured.h>

#ifndef TTGRID_COMPUTE
#include <ttgrid_cxx/habits.h>
#endif

#ifdef TTGRID_HAS_BINDINGS
#include <experimental/kernel_args.h>
#endif
