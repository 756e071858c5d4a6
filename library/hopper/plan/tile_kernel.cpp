#include "hopper/plan/tile_kernel.hpp"

#include <cstring>

#include "core/selection/roster.hpp"
#include "gpu/upload.hpp"
#include "hopper/repack.hpp"
#include "runtime/text.hpp"

namespace ck::hopper {
namespace {

core::Fault beyond_limits(const Task& task, const Tile& tile, const runtime::Device& device) {
    double tiles = 0;
    for (const core::Matmul& matmul : task.matmuls) {
        const auto [m, n, k_steps, count] = size_of(task, matmul, tile);
        if (core::Fault fault = cannot_multiply(k_steps, device)) return fault;
        if (const long_index_t size = std::max({m, n, matmul.k, k_steps}); size > Job::kMaxSize) {
            return Refusal{
                concat("a size is ", size, ", but the wgmma kernels take at most ", Job::kMaxSize)};
        }
        tiles += static_cast<double>(count) *
                 static_cast<double>(ceil_div(m, tile.m) * ceil_div(n, tile.n));
    }
    if (tiles > Job::kMaxSize) {  // They are counted in an int.
        return Refusal{
            concat("E has ", tiles, " tiles, but the wgmma kernels take at most ", Job::kMaxSize)};
    }
    return {};
}

/// Where a complex or folded factor needs a copy, the core makes one that suits any kernel.
core::Fault cannot_repack(const Job& job) {
    const auto is_addressable = [](const void* data) { return is_aligned(data, 16); };
    if ((job.duty == Duty::Complex || job.duty == Duty::Folded) &&
        (job.repacked_bytes > 0 || !std::ranges::all_of(job.task.imaginary, is_addressable))) {
        return Refusal{"this kernel needs A and B in rows that start on multiples of 16 bytes"};
    }
    if (job.repacked_bytes > kMaxRepackedBytes) {
        return Refusal{concat("TMA cannot address the rows of A or B, and copies would take ",
                              job.repacked_bytes, " bytes, above the limit of ",
                              kMaxRepackedBytes)};
    }
    return {};
}

core::Fault lacks_route(const Job& job, const Tile& tile) {
    if (has_route(tile, job.epilogue.params.route)) return {};
    return Refusal{concat(
        "this kernel needs a straight-line epilogue, and contiguous rows in the output and the Ds",
        tile.is_unaligned ? "" : " that start and end on multiples of 16 bytes")};
}

// The groups' table comes first in the workspace: their products, then where each starts.

std::size_t starts_offset(std::size_t groups) { return groups * sizeof(Product); }

std::size_t table_bytes(std::size_t groups) {
    return round_up(starts_offset(groups) + (groups + kGroupsAtOnce) * sizeof(int),
                    runtime::kScratchAlignment);
}

}  // namespace

std::string TileKernel::name() const {
    constexpr std::array kDutyNames{"",         "grouped_", "layernorm_", "reduce_",
                                    "complex_", "folded_",  "im2col_",    "im2col_weight_"};
    constexpr std::array kCrewNames{"single", "cooperative", "pingpong"};
    return concat("wgmma_", kDutyNames.at(static_cast<int>(tile_.duty)), tile_.m, "x", tile_.n, "x",
                  tile_.step_k(), "_", kCrewNames.at(static_cast<int>(tile_.crew)),
                  tile_.is_unaligned ? "_unaligned_" : "_", facts_of(type_).name);
}

bool TileKernel::takes(const core::MatmulTypes& types) const {
    return core::has_factors(types, type_) &&
           (!tile_.follows_rows() || core::all_are(types, type_));
}

Result<core::Plan> TileKernel::plan(const Task& task, const runtime::Device& device) const {
    if (core::Fault fault = beyond_limits(task, tile_, device)) return *std::move(fault);
    const Job job(task, tile_);
    if (core::Fault fault = cannot_repack(job)) return *std::move(fault);
    if (core::Fault fault = lacks_route(job, tile_)) return *std::move(fault);
    const std::size_t table = tile_.duty == Duty::Grouped ? table_bytes(task.matmuls.size()) : 0;
    core::Fastest fastest;
    const auto consider = [&](const Job& formed) {
        const std::optional<Estimate> estimate = fastest_way(formed, tile_, residency(device));
        if (!estimate) return;
        fastest.consider(
            core::Plan{.microseconds = estimate->microseconds,
                       .workspace_bytes = table + static_cast<std::size_t>(formed.repacked_bytes),
                       .variant = estimate->way.number()});
    };
    consider(job);
    if (!fastest.plan()) return Refusal{"the device cannot run the blocks that hold a whole row"};
    for (const Form form : {Form::TurnedA, Form::Skewed}) {
        if (const std::optional<Job> formed = job.in_form(form, tile_)) consider(*formed);
    }
    return fastest.plan();
}

void TileKernel::launch(const Task& task, const core::Launch& launch) const {
    const Job job = Job(task, tile_).in_form(Way::from(launch.plan.variant).form, tile_).value();
    const Layout layout = this->layout(job, launch.plan.variant);
    Params params = layout.make_params();
    if (tile_.duty == Duty::Grouped) {
        describe_groups(layout, params, launch);
    } else {
        describe_batch(layout, params, launch);
    }
    enqueue(params, launch);
}

Layout TileKernel::layout(const Job& job, int variant) const {
    return Way::from(variant).layout(job, tile_);
}

int TileKernel::clusters_for(const Params& params, const runtime::Device& device) const {
    // Sums cross between the parts of a split K through the ring, which ends its use.
    if (params.cluster.k > 1) return params.units;
    const int resident = residency(device).at(params.cluster.size());
    // The tiles of a row that is normalised must be in one wave.
    const int together = tile_.normalizes() ? params.product.grid.columns : 1;
    return std::min(params.units, resident / together * together);
}

void TileKernel::enqueue(Params& params, const core::Launch& launch) const {
    params.clusters = clusters_for(params, launch.device);
    // On an H100 that saves about 0.2 us, and costs more if the blocks have several tiles to share.
    params.prefetches &= params.units == params.clusters || params.product.grid.rows == 1;
    // An E that L2 cannot keep would only push out the A and B that later tiles need. On an
    // H100 this saves 6% of 512 products of 384 x 384 x 64, and little of most others.
    const double e_bytes = 1.0 * params.units * params.cluster.sharers() * params.spacing.m *
                           params.spacing.n * kElementBytes;
    params.epilogue.e_eviction = e_bytes > static_cast<double>(launch.device.cache_bytes)
                                     ? Eviction::First
                                     : Eviction::Normal;
    LaunchShape blocks = shape(params.cluster, params.clusters);
    blocks.all_resident = params.normalization.abreast > 1;
    launch_overlapped(entry_point_, &params, blocks, launch.stream);
}

void TileKernel::describe_batch(const Layout& layout, Params& params, const core::Launch& launch) {
    const core::Matmul& matmul = layout.job.task.matmuls.front();
    std::array<View, 2> factors = layout.job.factors_of(matmul);
    repack(factors, launch.workspace, launch);
    if (const std::optional<Skew>& skew = layout.job.skew) {
        View& a = factors[0];
        if (skew->classes() > 1)
            a = {in_classes(a.matrix, *skew),
                 a.rows / skew->classes(),
                 a.columns,
                 {1, skew->classes()},
                 a.type};
        if (skew->full_classes < skew->classes()) {
            params.second_maps[0] = make_maps(factors, params)[0];
            ++a.rows;
            a.batch.inner = skew->full_classes;
        }
    }
    params.product = layout.make_product(matmul, make_maps(factors, params), launch.device);
    params.units = static_cast<int>(layout.job.size(matmul, layout.tile).count) *
                   params.product.grid.units.value();
    if (layout.tile.duty != Duty::Complex) return;
    factors[0].matrix.data = layout.job.task.imaginary[0];
    factors[1].matrix.data = layout.job.task.imaginary[1];
    std::ranges::copy(make_maps(factors, params), params.second_maps);
}

void TileKernel::describe_groups(const Layout& layout, Params& params, const core::Launch& launch) {
    const Matmuls groups = layout.job.task.matmuls;
    std::vector<View> factors;
    factors.reserve(2 * groups.size());
    for (const core::Matmul& group : groups) {
        std::ranges::copy(layout.job.factors_of(group), std::back_inserter(factors));
    }
    repack(factors, launch.workspace + table_bytes(groups.size()), launch);

    std::vector<std::byte> table(table_bytes(groups.size()));
    std::vector<int> starts(groups.size() + kGroupsAtOnce, std::numeric_limits<int>::max());
    for (std::size_t index = 0; index < groups.size(); ++index) {
        const Product product = layout.make_product(
            groups[index], make_maps(std::span(factors).subspan(2 * index).first<2>(), params),
            launch.device);
        std::memcpy(&table[index * sizeof(Product)], &product, sizeof(Product));
        starts[index] = params.units;
        params.units += product.grid.units.value();
    }
    std::ranges::copy(std::as_bytes(std::span(starts)), &table[starts_offset(groups.size())]);
    gpu::upload(table, launch.workspace, launch);
    params.groups = reinterpret_cast<const Product*>(launch.workspace);
    params.group_starts =
        reinterpret_cast<const int*>(launch.workspace + starts_offset(groups.size()));
}

LaunchShape TileKernel::shape(Cluster cluster, int clusters) const {
    return {.clusters = static_cast<unsigned>(clusters),
            .threads = tile_.threads(),
            .shared_bytes = kSharedBytes,
            .cluster = dim3(cluster.m, cluster.n, cluster.k)};
}

/// Every tile takes a whole multiprocessor, so the first to ask answers for all.
const Residency& TileKernel::residency(const runtime::Device& device) const {
    static runtime::PerDevice<Residency> residencies;
    return residencies.get(device.ordinal, [&] {
        Residency counts{0, device.compute_units};
        for (int size = 2; size <= kMaxClusterSize; ++size) {
            counts.at(size) =
                resident_clusters(entry_point_, shape({.k = size}, device.compute_units));
        }
        return counts;
    });
}

}  // namespace ck::hopper
