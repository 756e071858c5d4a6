#pragma once

#include "ck/library/reference_tensor_operation/cpu/reference_operator.hpp"
#include "ck/library/utility/host_tensor.hpp"
#include "ck/utility/reduction_enums.hpp"
#include "ck/utility/type_convert.hpp"

namespace ck::tensor_operation::host {

/// What DevicePoolFwd computes, on tensors that are indexed by N, C and the spatial dimensions.
/// Sums are in f64 and NaN propagates, whatever `ComputeData` and `PropagateNan` say.
template <index_t InOutRank, index_t WindowRank, class InData, class OutData, class ComputeData,
          class IndexData, ReduceTensorOp ReduceOpId, bool PropagateNan, bool OutputIndex>
struct ReferencePoolingFwd
    : ReferenceOperator<ReferencePoolingFwd<InOutRank, WindowRank, InData, OutData, ComputeData,
                                            IndexData, ReduceOpId, PropagateNan, OutputIndex>> {
    static constexpr const char* kName = "ReferencePoolingFwd";
    static constexpr bool kIsMax = ReduceOpId == ReduceTensorOp::MAX;
    static_assert(InOutRank == WindowRank + 2, "a tensor has N, C and the window's dimensions");
    static_assert(kIsMax || (ReduceOpId == ReduceTensorOp::AVG && !OutputIndex),
                  "pooling is MAX, with or without indices, or AVG");

    using List = std::vector<index_t>;

    /// `indices` is written only if `OutputIndex`.
    static auto MakeArgument(const Tensor<InData>& input, Tensor<OutData>& output,
                             Tensor<IndexData>& indices, const List& window_lengths,
                             const List& window_strides, const List& window_dilations,
                             const List& left_pads, const List& right_pads) {
        return ReferencePoolingFwd::argument_for(
            Pooling{input, indices, window_lengths, window_strides, window_dilations, left_pads,
                    right_pads},
            output);
    }

  private:
    using Index = std::vector<std::size_t>;

    struct Pooling {
        const Tensor<InData>& input;
        Tensor<IndexData>& indices;
        List lengths;
        List strides;
        List dilations;
        List left_pads;
        List right_pads;

        std::string refusal(const Tensor<OutData>& output) const {
            const Index& from = input.GetLengths();
            const Index& to = output.GetLengths();
            if (from.size() != InOutRank || to.size() != InOutRank) {
                return "the input and the output must have rank " + std::to_string(InOutRank);
            }
            if (from[0] != to[0] || from[1] != to[1])
                return "the output's N or C is not the input's";
            if (OutputIndex && indices.GetLengths() != to)
                return "the indices' lengths are not the output's";
            for (const List* list : {&lengths, &strides, &dilations, &left_pads, &right_pads}) {
                if (list->size() == WindowRank) continue;
                return "a list for the window has " + std::to_string(list->size()) +
                       " entries, not " + std::to_string(WindowRank);
            }
            const index_t shortest = *std::min_element(lengths.begin(), lengths.end());
            return shortest > 0 ? "" : "a window length is " + std::to_string(shortest);
        }

        void compute(Tensor<OutData>& output) const {
            const Index window(lengths.begin(), lengths.end());
            utils::for_each_index(output.GetLengths(), 1, [&](const Index& place) {
                double result = kIsMax ? -HUGE_VAL : 0;
                double taps = 0;
                long_index_t winner = -1;
                Index source = place;
                utils::for_each_index(window, 1, [&](const Index& tap) {
                    ++taps;
                    if (!find(place, tap, source)) return;
                    const auto value = type_convert<double>(input(source));
                    if (!kIsMax) {
                        result += value;
                    } else if (winner < 0 || (!std::isnan(result) && !(value <= result))) {
                        result = value;
                        winner = static_cast<long_index_t>(input.GetOffsetFromMultiIndex(source));
                    }
                });
                output(place) = round_to<OutData>(kIsMax ? result : result / taps);
                if constexpr (OutputIndex) indices(place) = static_cast<IndexData>(winner);
            });
        }

        /// Sets the spatial indices of `source`, and returns whether they lie inside the input.
        bool find(const Index& place, const Index& tap, Index& source) const {
            for (std::size_t i = 0; i < WindowRank; ++i) {
                // What lies in the left padding wraps around to a huge index.
                source[2 + i] = place[2 + i] * strides[i] + tap[i] * dilations[i] - left_pads[i];
                if (source[2 + i] >= input.GetLengths()[2 + i]) return false;
            }
            return true;
        }
    };
};

}  // namespace ck::tensor_operation::host
