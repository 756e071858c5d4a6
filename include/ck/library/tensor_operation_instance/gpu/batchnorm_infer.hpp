#pragma once

#include "ck/library/tensor_operation_instance/gpu/device_elementwise_instance.hpp"
