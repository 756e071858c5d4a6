#pragma once

#include "ck/tensor_operation/gpu/device/device_grouped_conv_fwd_multiple_abd.hpp"

namespace ck::tensor_operation::device {

/// The older name, with one compute type for A and B.
template <index_t NDimSpatial, class ALayout, class BLayout, class DsLayout, class ELayout,
          class AData, class BData, class DsData, class EData, class AOp, class BOp, class CDEOp,
          class ComputeData = typename FactorTensors<AData>::First>
using DeviceGroupedConvFwdMultipleD =
    DeviceGroupedConvFwdMultipleABD<NDimSpatial, ALayout, BLayout, DsLayout, ELayout, AData, BData,
                                    DsData, EData, AOp, BOp, CDEOp, ComputeData>;

}  // namespace ck::tensor_operation::device
