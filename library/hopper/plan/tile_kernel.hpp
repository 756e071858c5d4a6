// One compiled row of the tile table, on the host: it plans and launches jobs.
#pragma once

#include "hopper/launch.hpp"
#include "hopper/plan/cost_model.hpp"

namespace ck::hopper {

class TileKernel {
  public:
    TileKernel(core::ElementType type, const Tile& tile, const void* entry_point)
        : type_(type), tile_(tile), entry_point_(entry_point) {}

    std::string name() const;
    bool takes(const core::MatmulTypes& types) const;
    Result<core::Plan> plan(const Task& task, const runtime::Device& device) const;
    void launch(const Task& task, const core::Launch& launch) const;

    // The parts of `launch`, for a duty that has an argument of its own.
    const Tile& tile() const { return tile_; }
    Layout layout(const Job& job, int variant) const;
    int clusters_for(const Params& params, const runtime::Device& device) const;
    /// `params` is the start of the kernel's argument.
    void enqueue(Params& params, const core::Launch& launch) const;

  private:
    static void describe_batch(const Layout& layout, Params& params, const core::Launch& launch);
    static void describe_groups(const Layout& layout, Params& params, const core::Launch& launch);
    LaunchShape shape(Cluster cluster, int clusters) const;
    const Residency& residency(const runtime::Device& device) const;

    core::ElementType type_;
    Tile tile_;
    const void* entry_point_;
};

}  // namespace ck::hopper
