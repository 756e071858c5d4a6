// For the long signatures that tests spell out.
#pragma once

#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"

namespace ck::test {

using Pass = tensor_operation::element_wise::PassThrough;
using I8 = std::int8_t;

}  // namespace ck::test
