#pragma once

#include "ck/tensor_operation/gpu/device/device_grouped_gemm.hpp"

namespace ck::tensor_operation::device {

/// Every `DeviceGroupedGemm` from the factory is one of these.
template <class ALayout, class BLayout, class DsLayout, class ELayout, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp>
struct DeviceGroupedGemmSplitK : DeviceGroupedGemm<ALayout, BLayout, DsLayout, ELayout, AData,
                                                   BData, DsData, EData, AOp, BOp, CDEOp> {
    /// `k_parts` is as in `DeviceGemmSplitK`.
    virtual void SetKBatchSize(BaseArgument* argument, index_t k_parts) const = 0;
};

}  // namespace ck::tensor_operation::device
