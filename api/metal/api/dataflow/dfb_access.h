#pragma once
#include <api/dataflow/dfb_binding_token.h>
