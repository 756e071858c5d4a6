// A GEMM signature, which clients write as template arguments, as a run-time value.
#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "support/estimate.hpp"
#include "support/number_type.hpp"

namespace ck::test {

using tensor_operation::device::BaseArgument;
using tensor_operation::device::BaseInvoker;
using tensor_operation::device::BaseOperator;

/// The parameters of `MakeArgumentPointer`. A signature takes the Ds that it has.
struct Arguments {
    const void* a = nullptr;
    const void* b = nullptr;
    std::array<const void*, 5> ds{};
    void* e = nullptr;
    index_t m = 0;
    index_t n = 0;
    index_t k = 0;
    index_t stride_a = 0;
    index_t stride_b = 0;
    std::array<index_t, 5> stride_ds{};
    index_t stride_e = 0;
    index_t k_parts = 2;

    void remove_tensors() {
        a = b = e = nullptr;
        ds = {};
    }
};

/// One entry of a factory's list.
struct Instance {
    std::string name;
    std::unique_ptr<BaseOperator> op;
    std::unique_ptr<BaseInvoker> invoker;
};

/// A signature with its functor's parameters, and so one factory's list.
struct Family {
    virtual ~Family() = default;
    virtual std::vector<Instance> instances() const = 0;
    virtual std::unique_ptr<BaseArgument> make_argument(const Instance& instance,
                                                        const Arguments& arguments) const = 0;

    /// Such as "AddFastGelu RC,R>R": the layouts of A and B, of the Ds, and of E. A DeviceGemm,
    /// which can have no Ds, is such as "PassThrough RC>R".
    std::string name;
    const NumberType* type = nullptr;
    Formula formula = nullptr;
    // 'R' for row-major and 'C' for column-major.
    char a_layout = 'R';
    char b_layout = 'R';
    std::string d_layouts;
    char e_layout = 'R';

  protected:
    void name_after(const char* functor, const char* variant, bool multiple_d);
};

using Families = std::vector<std::shared_ptr<const Family>>;

struct Signatures {
    /// PassThrough and the FastGelu functors, on all four layouts of A and B.
    Families headline;
    /// Ds or E that are column-major.
    Families column_major;
    /// Every other functor, on one layout.
    Families other_functors;
    /// The interfaces that take a split of K, such as "PassThrough V2 RC>R".
    Families splitting;

    /// Throws if there is none of this name.
    const Family& operator[](const std::string& name) const;
};

/// Calls no factory.
const Signatures& signatures_of(const NumberType& type);

}  // namespace ck::test
