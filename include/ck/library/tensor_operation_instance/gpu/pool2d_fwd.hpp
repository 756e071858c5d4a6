#pragma once

#include "ck/library/tensor_operation_instance/gpu/pool_fwd.hpp"
