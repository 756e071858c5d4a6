#pragma once

namespace ck::tensor_operation::device {

/// Which sizes a CK kernel pads. Clients name it; here every instance takes every size.
enum struct GemmSpecialization {
    Default,
    MPadding,
    NPadding,
    KPadding,
    MNPadding,
    MKPadding,
    NKPadding,
    MNKPadding,
};

}  // namespace ck::tensor_operation::device
