#pragma once

#include "ck/library/tensor_operation_instance/gpu/grouped_gemm.hpp"
