// The template parameters that GEMMs and contractions share, as the plain data of their problems.
#pragma once

#include "ck/core/matmul_family.hpp"
#include "ck/library/tensor_operation_instance/device_operation_instance_factory.hpp"

namespace ck::tensor_operation::device::instance {

/// A compute type, or `void` if it is the interface's default and so asks for nothing.
template <class ComputeData, class Default>
using UnlessDefault = std::conditional_t<is_same_v<ComputeData, Default>, void, ComputeData>;

template <class AData, class BData, class DsData, class EData, class AOp, class BOp, class CDEOp,
          class ComputeData>
struct MatmulParameters;

template <class AData, class BData, class... DDatas, class EData, class AOp, class BOp, class CDEOp,
          class ComputeData>
struct MatmulParameters<AData, BData, Tuple<DDatas...>, EData, AOp, BOp, CDEOp, ComputeData> {
    static constexpr int kDs = sizeof...(DDatas);
    static constexpr core::ElementType kCompute = core::kElementType<ComputeData>;

    static constexpr bool kIsExpressible =
        is_same_v<AOp, element_wise::PassThrough> && is_same_v<BOp, element_wise::PassThrough> &&
        element_wise::kIsEpilogue<CDEOp> && element_wise::kOperandsOf<CDEOp> == kDs &&
        (std::is_void_v<ComputeData> || kCompute != core::ElementType::Other);

    static constexpr core::MatmulTypes kTypes{core::kElementType<AData>,
                                              core::kElementType<BData>,
                                              core::kElementType<EData>,
                                              {core::kElementType<DDatas>...},
                                              kDs,
                                              kCompute,
                                              kCompute};
};

}  // namespace ck::tensor_operation::device::instance
