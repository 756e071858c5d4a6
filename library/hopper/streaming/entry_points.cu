#include "hopper/streaming/kernel.cuh"

namespace ck::hopper::streaming {

#ifdef CK_ENABLE_FP16
template EntryPoints entry_points<core::ElementType::F16>();
#endif
#ifdef CK_ENABLE_BF16
template EntryPoints entry_points<core::ElementType::BF16>();
#endif

}  // namespace ck::hopper::streaming
