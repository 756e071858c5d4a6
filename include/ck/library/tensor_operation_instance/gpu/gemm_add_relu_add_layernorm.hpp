#pragma once

#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d_layernorm.hpp"
