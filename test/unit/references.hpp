// What the tests of the host references share.
#pragma once

#include <gtest/gtest.h>

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"
#include "unit/short_names.hpp"

namespace ck::test {

namespace host = tensor_operation::host;
namespace op = tensor_operation::element_wise;

/// Packed, with the last axis fastest.
template <class T = float>
Tensor<T> tensor(const std::vector<std::size_t>& lengths, const std::vector<double>& values) {
    Tensor<double> exact(lengths);
    EXPECT_EQ(exact.size(), values.size());
    exact.mData = values;
    return exact.CopyAsType<T>();
}

template <class T = float>
Tensor<T> matrix(std::size_t rows, std::size_t columns, const std::vector<double>& values) {
    return tensor<T>({rows, columns}, values);
}

template <class Reference, class... Parameters>
void run(Parameters&&... parameters) {
    Reference reference;
    auto argument = reference.MakeArgument(std::forward<Parameters>(parameters)...);
    EXPECT_EQ(reference.MakeInvoker().Run(argument), 0);
}

}  // namespace ck::test
