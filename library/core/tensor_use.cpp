#include "core/tensor_use.hpp"

#include <span>

#include "core/arithmetic.hpp"
#include "runtime/runtime.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

std::uintptr_t start_of(const TensorUse& tensor) {
    return reinterpret_cast<std::uintptr_t>(*tensor.data);
}

/// The first of `sorted`, and all that a chain of overlaps joins to it.
std::span<const TensorUse> first_cluster(std::span<const TensorUse> sorted) {
    std::size_t count = 0;
    std::uintptr_t end = 0;
    do {
        end = std::max(end, start_of(sorted[count]) + sorted[count].bytes);
        ++count;
    } while (count < sorted.size() && start_of(sorted[count]) < end);
    return sorted.first(count);
}

}  // namespace

void require_address(const TensorUse& tensor, const std::string& instance_name) {
    if (*tensor.data != nullptr) return;
    throw std::runtime_error(concat(instance_name, ": the pointer to ", tensor.name,
                                    tensor.group ? concat(" of group ", *tensor.group) : "",
                                    " is null"));
}

StandIns::StandIns(std::vector<TensorUse> tensors) {
    std::ranges::sort(tensors, {}, start_of);
    for (std::span<const TensorUse> rest = tensors; !rest.empty();) {
        const std::span cluster = first_cluster(rest);
        rest = rest.subspan(cluster.size());
        const auto first_output = std::ranges::find_if(cluster, &TensorUse::written);
        if (first_output == cluster.end() || std::ranges::all_of(cluster, &TensorUse::written)) {
            continue;
        }
        const std::uintptr_t origin = start_of(*first_output);
        const std::size_t origin_offset =
            round_up(bytes_, runtime::kScratchAlignment) + origin % runtime::kScratchAlignment;
        for (const TensorUse& tensor : cluster) {
            if (!tensor.written) continue;
            const std::size_t offset = origin_offset + (start_of(tensor) - origin);
            places_.push_back({tensor.data, offset});
            bytes_ = std::max(bytes_, offset + tensor.bytes);
        }
    }
}

void StandIns::redirect(const std::byte* scratch) const {
    for (const Place& place : places_) *place.data = scratch + place.offset;
}

}  // namespace ck::core
