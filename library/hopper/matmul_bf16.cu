#include "hopper/matmul_kernel.cuh"

namespace ck::hopper {

EntryPoints bf16_entry_points() {
    return entry_points<bhalf_t>(std::make_index_sequence<kTiles.size()>{});
}

}  // namespace ck::hopper
