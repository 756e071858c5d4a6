#include "hopper/matmul_kernel.cuh"

namespace ck::hopper {

EntryPoints f16_entry_points() {
    return entry_points<half_t>(std::make_index_sequence<kTiles.size()>{});
}

}  // namespace ck::hopper
