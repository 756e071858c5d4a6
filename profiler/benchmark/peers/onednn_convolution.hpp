// oneDNN's convolutions of f32, with x and y in the row's own channels-last layout.
#pragma once

#include "harness/buffers.hpp"

namespace ck::profiler {

/// When the weights are copied to the layout that oneDNN prefers, or their gradient from it.
enum class Reordering : std::uint8_t { OutsideTheTiming, InEachCall };

/// `op` is a `plain_convolution_name`.
bool is_onednn_convolution(const std::string& op);
/// The result runs on any set of `buffers`. A bias brings a ReLU with it.
std::function<void(const Pointers&)> onednn_convolution(const std::string& op,
                                                        const Problem& problem,
                                                        const Buffers& buffers,
                                                        Reordering reordering);

}  // namespace ck::profiler
