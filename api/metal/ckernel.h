// Mailboxes and semaphores between the processors of a core, and fences.
#pragma once
#include <ckernel_defs.h>
#include <ttgrid_cxx/processor.h>
