/* The SFPU's calls, and the registers that keep their values between them. */
#pragma once

void ttg_sfpu_reset(void);
