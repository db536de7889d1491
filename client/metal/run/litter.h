/* What tt-metal's own libraries would leave behind, one set for each process. */
#pragma once

/* Call once tt-metal has opened the device. Nothing needs these names any longer, and a kill cannot then leak them. */
void ttg_remove_host_litter(void);
