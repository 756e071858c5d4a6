// Tags that name a tensor's memory order. Their letters run from the slowest axis to the fastest.
#pragma once

#include <ostream>
#include <type_traits>

namespace ck::tensor_layout {

struct BaseTensorLayout {};

template <class Layout, std::enable_if_t<std::is_base_of_v<BaseTensorLayout, Layout>, bool> = true>
std::ostream& operator<<(std::ostream& stream, const Layout& /*layout*/) {
    return stream << Layout::name;
}

#define CK_LAYOUT(Name)                            \
    struct Name : BaseTensorLayout {               \
        static constexpr const char* name = #Name; \
    }

namespace gemm {
CK_LAYOUT(RowMajor);
CK_LAYOUT(ColumnMajor);
}  // namespace gemm

namespace convolution {
// clang-format off
// Inputs
CK_LAYOUT(NCW); CK_LAYOUT(NCHW); CK_LAYOUT(NCDHW);
CK_LAYOUT(GNCW); CK_LAYOUT(GNCHW); CK_LAYOUT(GNCDHW);
CK_LAYOUT(NWC); CK_LAYOUT(NHWC); CK_LAYOUT(NDHWC);
CK_LAYOUT(GNWC); CK_LAYOUT(GNHWC); CK_LAYOUT(GNDHWC);
CK_LAYOUT(NWGC); CK_LAYOUT(NHWGC); CK_LAYOUT(NDHWGC);
CK_LAYOUT(NGCW); CK_LAYOUT(NGCHW); CK_LAYOUT(NGCDHW);
CK_LAYOUT(G_NW_C); CK_LAYOUT(G_NHW_C); CK_LAYOUT(G_NDHW_C);
CK_LAYOUT(GC); CK_LAYOUT(G_C);

// Weights
CK_LAYOUT(KCX); CK_LAYOUT(KCYX); CK_LAYOUT(KCZYX);
CK_LAYOUT(GKCX); CK_LAYOUT(GKCYX); CK_LAYOUT(GKCZYX);
CK_LAYOUT(KXC); CK_LAYOUT(KYXC); CK_LAYOUT(KZYXC);
CK_LAYOUT(GKXC); CK_LAYOUT(GKYXC); CK_LAYOUT(GKZYXC);
CK_LAYOUT(KXGC); CK_LAYOUT(KYXGC); CK_LAYOUT(KZYXGC);
CK_LAYOUT(G_K_X_C); CK_LAYOUT(G_K_YX_C); CK_LAYOUT(G_K_ZYX_C);

// Outputs
CK_LAYOUT(NKW); CK_LAYOUT(NKHW); CK_LAYOUT(NKDHW);
CK_LAYOUT(GNKW); CK_LAYOUT(GNKHW); CK_LAYOUT(GNKDHW);
CK_LAYOUT(NWK); CK_LAYOUT(NHWK); CK_LAYOUT(NDHWK);
CK_LAYOUT(GNWK); CK_LAYOUT(GNHWK); CK_LAYOUT(GNDHWK);
CK_LAYOUT(NWGK); CK_LAYOUT(NHWGK); CK_LAYOUT(NDHWGK);
CK_LAYOUT(NGKW); CK_LAYOUT(NGKHW); CK_LAYOUT(NGKDHW);
CK_LAYOUT(G_NW_K); CK_LAYOUT(G_NHW_K); CK_LAYOUT(G_NDHW_K);
CK_LAYOUT(GNW); CK_LAYOUT(GNHW); CK_LAYOUT(GNDHW);
CK_LAYOUT(NWG); CK_LAYOUT(NHWG); CK_LAYOUT(NDHWG);
CK_LAYOUT(G_NW); CK_LAYOUT(G_NHW); CK_LAYOUT(G_NDHW);
CK_LAYOUT(G_K);
// clang-format on
}  // namespace convolution

#undef CK_LAYOUT

}  // namespace ck::tensor_layout
