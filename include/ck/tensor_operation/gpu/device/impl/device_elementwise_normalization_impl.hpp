#pragma once

#include "ck/tensor_operation/gpu/device/device_elementwise_normalization.hpp"
