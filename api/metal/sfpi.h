#pragma once
#error "ttgrid needs a tt-metal tree of 0.77 or later for SFPI. Set TT_METAL_HOME"
