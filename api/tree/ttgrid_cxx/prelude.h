// What follows a kernel's defines, before its first line.
#pragma once
#define TTGRID_CONFIGURED
#include <api/compile_time_args.h>
#ifdef TTGRID_JOB_ACCESSORS
#include <ttgrid_cxx/job_accessors.h>
#endif
#include <ttgrid_cxx/configured.h>

#ifndef TTGRID_COMPUTE
#include <ttgrid_cxx/habits.h>
#endif

#ifdef TTGRID_HAS_BINDINGS
#include <experimental/kernel_args.h>
#endif
