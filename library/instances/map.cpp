// Where this build's kernels for maps and windows meet the core.
#include "core/map/sweep.hpp"
#include "core/selection/catalogue.hpp"

#ifdef CK_HAS_CPU_KERNELS
#include "cpu/map/kernels.hpp"
namespace backend = ck::cpu;
#else
#include "gpu/map/kernels.hpp"
namespace backend = ck::gpu;
#endif

namespace ck::core {
namespace {

/// The catalogue is never destroyed: a client's static objects may
/// use its instances as the process ends.
template <class Problem>
std::vector<const Instance<Problem>*> instances(const typename Problem::Types& types,
                                                void (*add_kernels)(Kernels<Problem>&)) {
    static auto& catalogue = *new Catalogue<Problem>;
    return catalogue.instances(types, [&] {
        Kernels<Problem> kernels;
        add_kernels(kernels);
        return takers_of(types, kernels);
    });
}

}  // namespace

std::vector<const Instance<Map>*> map_instances(const Map::Types& types) {
    if (types.tensors[Map::kY] == ElementType::Other ||
        types.tensors[Map::kX] == ElementType::Other)
        return {};
    return instances<Map>(types, backend::add_map_kernels);
}

void launch_pass(const Map& map, const Launch& launch) {
    static const auto& kernels = *[] {
        auto* all = new Kernels<Map>;
        backend::add_map_kernels(*all);
        return all;
    }();
    Fastest fastest;
    const Kernel<Map>* chosen = nullptr;
    for (const auto& kernel : kernels) {
        if (kernel->takes(map.types) && fastest.consider(kernel->plan(map, launch.device))) {
            chosen = kernel.get();
        }
    }
    if (chosen == nullptr) throw std::logic_error("no kernel takes " + describe(map));
    chosen->launch(map, {launch.device, *fastest.plan(), nullptr, launch.stream});
}

std::vector<const Instance<Window>*> window_instances(const Window::Types& types) {
    return instances<Window>(types, backend::add_window_kernels);
}

}  // namespace ck::core
