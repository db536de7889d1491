#pragma once
#include <experimental/kernel_args.h>
