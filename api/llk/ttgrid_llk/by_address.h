#pragma once
#error "ttgrid does not model the llk_* calls that take an address in place of a CB (api/compute/experimental/2_0/)"
