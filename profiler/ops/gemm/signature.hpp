// From an interface of the public API and its types to a `Signature`. An interface is a struct with
//
//     template <class ALayout, class BLayout, class T> using Factory = FactoryOf<...>;
//     static auto make_argument(auto& op, const Gemm&, const Pointers&);
//
// Each signature instantiates four adapters, so ops that differ only in their epilogue share
// theirs.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_adapter.hpp"
#include "ops/gemm/gemm.hpp"

namespace ck::profiler {

namespace device = tensor_operation::device;
namespace element_wise = tensor_operation::element_wise;
using element_wise::PassThrough;
using Row = tensor_layout::gemm::RowMajor;
using Column = tensor_layout::gemm::ColumnMajor;

template <class DeviceOp, class Tag = void>
using FactoryOf = device::instance::DeviceOperationInstanceFactory<DeviceOp, Tag>;

template <class AData, class BData = AData, class EData = AData, class DData = EData,
          class ComputeData = void, class BComputeData = ComputeData>
struct Types {
    using A = AData;
    using B = BData;
    using E = EData;
    using D = DData;
    template <class Default>
    using Compute = std::conditional_t<std::is_void_v<ComputeData>, Default, ComputeData>;
    template <class Default>
    using BCompute = std::conditional_t<std::is_void_v<BComputeData>, Default, BComputeData>;
};

/// For a factory whose interface does not name its types.
template <class ALayout, class BLayout, class T>
using Tag = device::instance::GemmSignature<typename T::A, typename T::B, typename T::E, ALayout,
                                            BLayout, Row>;

/// Holds the steps of any functor with that many operands, and is its own list of steps.
template <int kOperands>
struct AnyFunctor {
    static constexpr int kOperandCount = kOperands;
    static constexpr bool kSuitMatmul = true;
    core::Epilogue epilogue;

    AnyFunctor GetSteps() const { return *this; }
};

/// The Ds of an interface, by their layouts.
template <class... Layouts>
struct Operands {
    static constexpr std::size_t kCount = sizeof...(Layouts);
    using LayoutList = Tuple<Layouts...>;
    template <class T>
    using TypeList = Tuple<std::conditional_t<true, typename T::D, Layouts>...>;
    using Functor = AnyFunctor<kCount>;

    static auto addresses(const Pointers& pointers) {
        std::array<const void*, kCount> result{};
        std::copy_n(pointers.inputs.begin() + 2, kCount, result.begin());
        return result;
    }
    /// `property(d)` for each.
    static auto each(const Gemm& gemm, auto property) {
        std::array<decltype(property(gemm.e)), kCount> result{};
        std::ranges::transform(gemm.ds, result.begin(), property);
        return result;
    }
};

template <class Interface, class DeviceOp>
std::unique_ptr<BaseArgument> make_argument_of(BaseOperator& op, const Gemm& gemm,
                                               const Pointers& pointers) {
    return Interface::make_argument(static_cast<DeviceOp&>(op), gemm, pointers);
}

template <class Interface, class Factory>
std::vector<Offer> offers_of() {
    auto ops = Factory::GetInstances();
    std::vector<Offer> offers(ops.size());
    for (std::size_t i = 0; i < ops.size(); ++i) {
        offers[i].invoker = ops[i]->MakeInvokerPointer();
        offers[i].make_argument = make_argument_of<Interface, typename Factory::DeviceOp>;
        offers[i].op.reset(ops[i].release());
    }
    return offers;
}

template <class Interface, class... Data>
Signature signature(const char* word) {
    using T = Types<Data...>;
    return {.word = word,
            .a = core::kElementType<typename T::A>,
            .b = core::kElementType<typename T::B>,
            .d = core::kElementType<typename T::D>,
            .e = core::kElementType<typename T::E>,
            .a_compute = core::kElementType<typename T::template Compute<void>>,
            .b_compute = core::kElementType<typename T::template BCompute<void>>,
            .factories = {
                offers_of<Interface, typename Interface::template Factory<Row, Row, T>>,
                offers_of<Interface, typename Interface::template Factory<Row, Column, T>>,
                offers_of<Interface, typename Interface::template Factory<Column, Row, T>>,
                offers_of<Interface, typename Interface::template Factory<Column, Column, T>>}};
}

inline Signatures operator+(Signatures left, const Signatures& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

template <class Interface>
Signatures halves() {
    return {signature<Interface, half_t>("f16"), signature<Interface, bhalf_t>("bf16")};
}

/// In the order of CK's codes.
template <class Interface>
Signatures floats() {
    return Signatures{signature<Interface, float>("f32")} + halves<Interface>();
}

/// In the order of CK's codes.
template <class Interface>
Signatures floats_and_i8() {
    return floats<Interface>() + Signatures{signature<Interface, std::int8_t>("i8")};
}

template <class Interface>
Signatures f16_with_f8() {
    return {signature<Interface, half_t, f8_t, half_t>("f16_f8_f16"),
            signature<Interface, f8_t, half_t, half_t>("f8_f16_f16")};
}

template <class Interface>
Signatures halves_with_i8() {
    return {signature<Interface, half_t, std::int8_t, half_t>("f16_i8_f16"),
            signature<Interface, bhalf_t, std::int8_t, bhalf_t>("bf16_i8_bf16")};
}

}  // namespace ck::profiler
