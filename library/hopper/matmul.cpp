// The Hopper matmul as the core sees it: one kernel for each row of the tile table.
#include <optional>

#include "hopper/cost_model.hpp"
#include "hopper/kernels.hpp"
#include "hopper/launch.hpp"
#include "hopper/repack.hpp"
#include "hopper/tile_table.hpp"
#include "runtime/text.hpp"

namespace ck::hopper {
namespace {

/// Why no tile can run `problem`, if there is a reason.
std::optional<Refusal> beyond_limits(const core::Matmul& problem, const runtime::Device& device) {
    // Tiles are counted in an int, and none is smaller than 2^11 elements.
    constexpr long_index_t kMaxElements = long_index_t{1} << 40;
    if (device.architecture != "sm_90") {
        return Refusal{
            concat("wgmma needs an sm_90 device, but this one is ", device.architecture)};
    }
    if (problem.k == 0) return Refusal{"K is 0, which leaves wgmma nothing to multiply"};
    if (const long_index_t size = std::max({problem.m, problem.n, problem.k});
        size > Job::kMaxSize) {
        return Refusal{
            concat("a size is ", size, ", but the wgmma kernels take at most ", Job::kMaxSize)};
    }
    if (problem.m * problem.n > kMaxElements) {
        return Refusal{concat("E has ", problem.m * problem.n,
                              " elements, but the wgmma kernels take at most ", kMaxElements)};
    }
    return {};
}

class WgmmaMatmul final : public core::MatmulKernel {
  public:
    WgmmaMatmul(core::ElementType type, const Tile& tile, const void* entry_point)
        : type_(type), tile_(tile), entry_point_(entry_point) {}

    std::string name() const override {
        constexpr std::array kCrewNames{"single", "cooperative", "pingpong"};
        return concat("wgmma_", tile_.m, "x", tile_.n, "x", kStepK, "_",
                      kCrewNames.at(static_cast<int>(tile_.crew)), "_", facts_of(type_).name);
    }

    bool takes(const core::MatmulTypes& types) const override {
        return core::all_are(types, type_);
    }

    Result<core::Plan> plan(const core::Matmul& problem,
                            const runtime::Device& device) const override {
        if (std::optional<Refusal> refusal = beyond_limits(problem, device)) {
            return *std::move(refusal);
        }
        const Job job(problem);
        if (job.repacked_bytes > kMaxRepackedBytes) {
            return Refusal{concat(
                "the rows of A or B overlap or are not aligned to 16 bytes, and copies would take ",
                job.repacked_bytes, " bytes, above the limit of ", kMaxRepackedBytes)};
        }
        const Estimate estimate = fastest_cluster(job, tile_, residency(device));
        return core::Plan{.microseconds = estimate.microseconds,
                          .workspace_bytes = job.repacked_bytes,
                          .variant = estimate.cluster};
    }

    void launch(const core::Matmul& problem, const core::Launch& launch) const override {
        load(launch.device);
        Job job(problem);
        repack(job.factors, launch.workspace, launch.stream);
        const Cluster cluster = kClusters.at(launch.plan.variant);
        const Params params =
            make_params(job, tile_, cluster, residency(launch.device).at(launch.plan.variant));
        launch_overlapped(entry_point_, &params, shape(cluster, params.grid.clusters),
                          launch.stream);
    }

  private:
    LaunchShape shape(Cluster cluster, int clusters) const {
        return {.clusters = static_cast<unsigned>(clusters),
                .threads = tile_.threads(),
                .shared_bytes = kSharedBytes,
                .cluster = dim3(cluster.m, cluster.n, cluster.k)};
    }

    void load(const runtime::Device& device) const {
        loaded_.get(device.ordinal, [&] {
            allow_all_shared_memory(entry_point_);
            return true;
        });
    }

    /// Every tile takes a whole multiprocessor, so the first to ask answers for all.
    const Residency& residency(const runtime::Device& device) const {
        static runtime::PerDevice<Residency> residencies;
        return residencies.get(device.ordinal, [&] {
            load(device);
            Residency counts{};
            std::ranges::transform(kClusters, counts.begin(), [&](Cluster cluster) {
                return cluster.size() == 1
                           ? device.compute_units
                           : resident_clusters(entry_point_, shape(cluster, device.compute_units));
            });
            return counts;
        });
    }

    core::ElementType type_;
    Tile tile_;
    const void* entry_point_;
    mutable runtime::PerDevice<bool> loaded_;
};

[[maybe_unused]] void add_tiles(core::MatmulKernels& kernels, core::ElementType type,
                                const EntryPoints& entry_points) {
    for (std::size_t row = 0; row < kTiles.size(); ++row) {
        kernels.push_back(
            std::make_unique<WgmmaMatmul>(type, kTiles.at(row), entry_points.at(row)));
    }
}

}  // namespace

void add_matmul_kernels([[maybe_unused]] core::MatmulKernels& kernels) {
#ifdef CK_ENABLE_FP16
    add_tiles(kernels, core::ElementType::F16, f16_entry_points());
#endif
#ifdef CK_ENABLE_BF16
    add_tiles(kernels, core::ElementType::BF16, bf16_entry_points());
#endif
}

}  // namespace ck::hopper
