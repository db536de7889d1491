#pragma once
#error                                                                                                                 \
    "ttgrid emulates the kernel API, not SFPI. Use the functions in docs/compute-api.md, or guard this code with #ifndef TTGRID"
