#include "problem/pattern.hpp"

#include <numbers>
#include <random>

#include "ck/host_utility/hip_check_error.hpp"
#include "problem/element.hpp"

namespace ck::profiler {
namespace {

// Primes, so that an index that is off by a tile or a row never lands on the same values.
constexpr std::array<std::size_t, 7> kPeriods{50021, 50023, 50033, 50047, 50051, 50053, 50069};

}  // namespace

double dot(Walk left, Walk right, long_index_t count) {
    double sum = 0;
    for (long_index_t i = 0; i < count; ++i) sum += left.next() * right.next();
    return sum;
}

Pattern::Pattern(const TensorSpec& tensor, std::size_t ordinal, Fill fill)
    : block_(kPeriods[ordinal % kPeriods.size()]) {
    std::mt19937 random(ordinal);
    // An integer type keeps its own range, or a requantised result would be all zeros.
    if (fill == Fill::Integers && !is_integer(tensor.type)) {
        std::uniform_int_distribution integers(-3, 3);
        std::ranges::generate(block_, [&] { return integers(random); });
    } else if (fill != Fill::Zeros) {
        const double bound = std::numbers::sqrt3 * tensor.deviation;
        std::uniform_real_distribution reals(-bound, bound);
        std::ranges::generate(block_, [&] { return reals(random); });
    }
    stored_ = encode(tensor.type, block_);
    block_ = decode(tensor.type, stored_);
    if (tensor.coarsest_type() != tensor.type) block_ = rounded(tensor.coarsest_type(), block_);
}

std::vector<double> Pattern::at(const Extents& offsets) const {
    std::vector<double> values;
    values.reserve(offsets.size());
    for (const long_index_t offset : offsets) values.push_back(at(offset));
    return values;
}

void Pattern::write(void* device, std::size_t bytes) const {
    std::size_t filled = std::min(bytes, stored_.size());
    HIP_CHECK_ERROR(hipMemcpy(device, stored_.data(), filled, hipMemcpyHostToDevice));
    for (; filled < bytes; filled *= 2) {
        HIP_CHECK_ERROR(hipMemcpy(static_cast<std::byte*>(device) + filled, device,
                                  std::min(filled, bytes - filled), hipMemcpyDeviceToDevice));
    }
}

}  // namespace ck::profiler
