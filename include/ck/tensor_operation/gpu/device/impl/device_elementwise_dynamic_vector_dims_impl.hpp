// Clients include this path for the interface. The kernels are in the library.
#pragma once

#include "ck/tensor_operation/gpu/device/device_elementwise.hpp"
