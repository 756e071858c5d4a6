#include "core/map/sweep.hpp"

#include "core/element_types.hpp"
#include "core/recipe/passes.hpp"

namespace ck::core {
namespace {

class SweepingKernel final : public Kernel<Map> {
  public:
    explicit SweepingKernel(std::string name) : name_(std::move(name)) {}

    std::string name() const override { return name_; }
    bool takes(const Map::Types& /*types*/) const override { return true; }

    Result<Plan> plan(const Map& map, const runtime::Device& device) const override {
        return Plan{.microseconds = pass_microseconds(traffic_bytes(map), device)};
    }

    void launch(const Map& map, const Launch& launch) const override {
        const Sweep sweep{map};
        launch_sweeps({&sweep, 1}, launch);
    }

  private:
    std::string name_;
};

Sweep sweep_of(const Copy& copy) {
    static_assert(Copy::kMaxRank <= Map::kMaxRank);
    const bool rounds = !holds(copy.through, copy.from_type) && copy.through != copy.to_type;
    Sweep sweep{{.types = {{copy.to_type, copy.from_type}},
                 .data = {copy.to, const_cast<void*>(copy.from)},
                 .rank = copy.rank},
                rounds ? copy.through : ElementType::Other,
                copy.negated,
                copy.has_padding};
    std::transform(copy.axes, copy.axes + copy.rank, sweep.axes, [](const Copy::Axis& axis) {
        return Map::Axis{axis.length, {axis.to_stride, axis.from_stride}};
    });
    put_in_order(sweep);
    return sweep;
}

}  // namespace

std::shared_ptr<const Kernel<Map>> sweeping_kernel(std::string name) {
    return std::make_shared<SweepingKernel>(std::move(name));
}

void launch_copies(std::span<const Copy> copies, const Launch& launch) {
    std::vector<Sweep> sweeps;
    sweeps.reserve(copies.size());
    std::ranges::transform(copies, std::back_inserter(sweeps), sweep_of);
    launch_sweeps(sweeps, launch);
}

}  // namespace ck::core
