// Applies a `ChannelTable` to a thread's sums. Its values come through L1.
#pragma once

#include "hopper/epilogue/target.cuh"

namespace ck::hopper {

template <Tile tile>
CK_DEVICE void apply_channel_table(const ChannelTable& table, const Target& target,
                                   float (&sums)[tile.sums_per_thread()]) {
    constexpr int kSlabSums = tile.n / 2;
    const float* first = table.values +
                         long_index_t{target.batch.inner} * ChannelTable::kPlanes * table.pitch +
                         target.corner.column + lane_index() % 4 * 2;
    CK_UNROLL
    for (int along = 0; along < kSlabSums; along += 4) {
        if (along % 32 == 0) __syncwarp();  // Or ptxas starts so many loads that it spills.
        const auto pair = [&](int plane) {
            return load_pair(first + plane * table.pitch + 2 * along);
        };
        const float2 before = pair(0);
        const float2 factor = pair(1);
        const float2 after = pair(2);
        CK_UNROLL
        for (int row = 0; row < 2 * tile.slabs(); ++row) {
            float* own = &sums[row / 2 * kSlabSums + along + row % 2 * 2];
            own[0] = (own[0] + before.x) * factor.x + after.x;
            own[1] = (own[1] + before.y) * factor.y + after.y;
        }
    }
}

}  // namespace ck::hopper
