// Makes a `Kernel` from the type, the tile and the entry point of each compiled row of the table.
#pragma once

#include "hopper/plan/tile_kernel.hpp"
#include "hopper/tile_table.hpp"

namespace ck::hopper {

/// The part of such a `Kernel` that is the same for every kind of matmul.
template <class Problem>
class KernelOnTile : public core::Kernel<Problem> {
  public:
    KernelOnTile(core::ElementType type, const Tile& tile, const void* entry_point)
        : kernel_(type, tile, entry_point) {}

    std::string name() const override { return kernel_.name(); }
    bool takes(const core::MatmulTypes& types) const override { return kernel_.takes(types); }

  protected:
    const TileKernel& kernel() const { return kernel_; }

  private:
    TileKernel kernel_;
};

template <class Kernel, core::ElementType kType, Duty kDuty, class Problem>
void add_tiles(core::Kernels<Problem>& kernels) {
    for (std::size_t row = 0; const void* entry_point : entry_points<kType, kDuty>()) {
        const Tile& tile = kTiles.at(row++);
        if (entry_point == nullptr) continue;
        kernels.push_back(std::make_unique<Kernel>(kType, tile, entry_point));
    }
}

template <class Kernel, Duty kDuty, class Problem>
void add_16_bit_tiles([[maybe_unused]] core::Kernels<Problem>& kernels) {
#ifdef CK_ENABLE_FP16
    add_tiles<Kernel, core::ElementType::F16, kDuty>(kernels);
#endif
#ifdef CK_ENABLE_BF16
    add_tiles<Kernel, core::ElementType::BF16, kDuty>(kernels);
#endif
}

}  // namespace ck::hopper
