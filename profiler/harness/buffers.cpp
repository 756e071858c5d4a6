#include "harness/buffers.hpp"

#include "ck/host_utility/hip_check_error.hpp"
#include "common/device.hpp"
#include "problem/element.hpp"

namespace ck::profiler {
namespace {

std::size_t span_bytes(const TensorSpec& tensor) {
    return static_cast<std::size_t>(tensor.span()) * tensor.element_bytes();
}

/// From one set's copy of `tensor` to the next.
std::size_t pitch_bytes(const TensorSpec& tensor) {
    const std::size_t bytes = tensor.lead_bytes + span_bytes(tensor);
    return (bytes + Buffers::kAlignment - 1) / Buffers::kAlignment * Buffers::kAlignment;
}

/// In a type that no sizes overflow.
double total_pitch(const std::vector<TensorSpec>& tensors) {
    double bytes = 0;
    for (const TensorSpec& tensor : tensors) {
        bytes +=
            (static_cast<double>(tensor.span()) * tensor.element_bytes()) + Buffers::kAlignment;
    }
    return bytes;
}

}  // namespace

Buffers::Buffers(const Problem& problem, Fill fill, int set_count) : sets_(set_count) {
    for (const Output& output : problem.outputs) outputs_.push_back(output.tensor);
    require_memory((total_pitch(problem.inputs) + total_pitch(outputs_)) * set_count);

    const auto allocate = [&](std::size_t pitch) {
        return static_cast<std::byte*>(memory_.emplace_back(pitch * set_count).GetDeviceBuffer());
    };
    for (const TensorSpec& input : problem.inputs) {
        const std::size_t pitch = pitch_bytes(input);
        std::byte* first = allocate(pitch) + input.lead_bytes;
        patterns_.emplace_back(input, patterns_.size(), fill)
            .write(first, (pitch * set_count) - input.lead_bytes);
        for (int i = 0; i < set_count; ++i) sets_[i].inputs.push_back(first + (i * pitch));
    }
    for (const TensorSpec& output : outputs_) {
        const std::size_t pitch = pitch_bytes(output);
        std::byte* first = allocate(pitch);
        for (int i = 0; i < set_count; ++i)
            sets_[i].outputs.push_back(first + output.lead_bytes + (i * pitch));
        // On a host this also maps the pages, which the first timed call would otherwise pay for.
        HIP_CHECK_ERROR(hipMemset(first, 0, pitch * set_count));
    }
    HIP_CHECK_ERROR(hipDeviceSynchronize());
}

void Buffers::poison_outputs() const {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        // 0x80 is NaN in the FNUZ types, and the lowest i8.
        const ElementType type = outputs_[i].type;
        const bool is_fnuz = type == ElementType::F8Fnuz || type == ElementType::BF8Fnuz;
        const int poison = is_fnuz || is_integer(type) ? 0x80 : 0xFF;
        HIP_CHECK_ERROR(hipMemset(set(0).outputs[i], poison, span_bytes(outputs_[i])));
    }
    HIP_CHECK_ERROR(hipDeviceSynchronize());
}

std::vector<double> Buffers::read_output(std::size_t number, const Extents& offsets) const {
    // Copying a gap of this many elements costs less than a second copy from a GPU.
    const auto are_far = [](long_index_t left, long_index_t right) { return right - left > 8192; };
    const long_index_t size = outputs_.at(number).element_bytes();
    const auto* output = static_cast<const std::byte*>(set(0).outputs[number]);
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
    return decode(outputs_[number].type, gathered);
}

}  // namespace ck::profiler
