#include "common/buffers.hpp"

#include "ck/host_utility/hip_check_error.hpp"
#include "common/device.hpp"
#include "common/element.hpp"

namespace ck::profiler {
namespace {

/// From one set's copy of `tensor` to the next.
std::size_t pitch_bytes(const TensorSpec& tensor) {
    const std::size_t bytes = static_cast<std::size_t>(tensor.span()) * tensor.element_bytes();
    return (bytes + Buffers::kAlignment - 1) / Buffers::kAlignment * Buffers::kAlignment;
}

}  // namespace

Buffers::Buffers(const Problem& problem, Fill fill, int set_count)
    : output_(problem.output()), sets_(set_count) {
    const std::vector<TensorSpec> inputs = problem.inputs();
    auto set_bytes = static_cast<double>(pitch_bytes(output_));
    for (const TensorSpec& input : inputs) set_bytes += static_cast<double>(pitch_bytes(input));
    require_memory(set_bytes * set_count);

    const auto allocate = [&](std::size_t pitch) {
        return static_cast<std::byte*>(memory_.emplace_back(pitch * set_count).GetDeviceBuffer());
    };
    for (const TensorSpec& input : inputs) {
        const std::size_t pitch = pitch_bytes(input);
        std::byte* first = allocate(pitch);
        patterns_.emplace_back(input, patterns_.size(), fill).write(first, pitch * set_count);
        for (int i = 0; i < set_count; ++i) sets_[i].inputs.push_back(first + (i * pitch));
    }
    const std::size_t pitch = pitch_bytes(output_);
    std::byte* first = allocate(pitch);
    for (int i = 0; i < set_count; ++i) sets_[i].output = first + (i * pitch);
    // On a host this also maps the pages, which the first timed call would otherwise pay for.
    HIP_CHECK_ERROR(hipMemset(first, 0, pitch * set_count));
    HIP_CHECK_ERROR(hipDeviceSynchronize());
}

void Buffers::poison_output() const {
    HIP_CHECK_ERROR(hipMemset(set(0).output, 0xFF, pitch_bytes(output_)));
    HIP_CHECK_ERROR(hipDeviceSynchronize());
}

std::vector<double> Buffers::read_output(const Extents& offsets) const {
    // Copying a gap of this many elements costs less than a second copy from a GPU.
    const auto are_far = [](long_index_t left, long_index_t right) { return right - left > 8192; };
    const long_index_t size = output_.element_bytes();
    const auto* output = static_cast<const std::byte*>(set(0).output);
    HIP_CHECK_ERROR(hipDeviceSynchronize());

    std::vector<std::byte> gathered;
    std::vector<std::byte> piece;
    for (auto next = offsets.begin(); next != offsets.end();) {
        const long_index_t first = *next;
        const auto last =
            std::min(std::adjacent_find(next, offsets.end(), are_far), offsets.end() - 1);
        piece.resize((*last - first + 1) * size);
        HIP_CHECK_ERROR(
            hipMemcpy(piece.data(), output + (first * size), piece.size(), hipMemcpyDeviceToHost));
        for (; next <= last; ++next) {
            std::copy_n(&piece[(*next - first) * size], size, std::back_inserter(gathered));
        }
    }
    return decode(output_.type, gathered);
}

}  // namespace ck::profiler
