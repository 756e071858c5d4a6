// The loop behind the GEMM references: c = c_op(a_op(a) b_op(b), ds...), on every host thread.
#pragma once

#include <sstream>

#include "ck/library/reference_tensor_operation/cpu/reference_operator.hpp"
#include "ck/library/utility/host_tensor.hpp"
#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"

namespace ck::tensor_operation::host {

/// Refers to its tensors, which must outlive it. Each sum runs in order of k, so the result does
/// not depend on the number of threads.
template <class AData, class BData, class DData, std::size_t kDs, class CData, class AccData,
          class AOp, class BOp, class COp, class ComputeA, class ComputeB>
class HostMatmul final : public device::BaseArgument {
  public:
    using Ds = std::array<Tensor<DData>, kDs>;
    static constexpr const char* kName = kDs == 0 ? "ReferenceGemm" : "ReferenceGemmMultipleD";

    HostMatmul(const Tensor<AData>& a, const Tensor<BData>& b, std::shared_ptr<const Ds> ds,
               Tensor<CData>& c, AOp a_op, BOp b_op, COp c_op)
        : a_(&a), b_(&b), ds_(std::move(ds)), c_(&c), a_op_(a_op), b_op_(b_op), c_op_(c_op) {}

    std::string refusal() const {
        const auto& a = a_->GetLengths();
        const auto& b = b_->GetLengths();
        std::ostringstream reason;
        if (a.size() != 2 || b.size() != 2 || a[1] != b[0] ||
            c_->GetLengths() != std::vector{a[0], b[1]}) {
            reason << "A (" << a_->mDesc << ") times B (" << b_->mDesc << ") cannot give C ("
                   << c_->mDesc << ")";
        } else if constexpr (kDs > 0) {
            for (const Tensor<DData>& d : *ds_) {
                if (d.GetLengths() == c_->GetLengths()) continue;
                reason << "a D (" << d.mDesc << ") must have the lengths of C (" << c_->mDesc
                       << ")";
                break;
            }
        }
        return reason.str();
    }

    void compute() const {
        const std::size_t m = a_->GetLengths()[0];
        const std::size_t k = a_->GetLengths()[1];
        const std::size_t n = b_->GetLengths()[1];
        const std::size_t panels = (n + kPanelWidth - 1) / kPanelWidth;
        const bool worth_threads = m * n * k >= kLeastThreadedProducts;
        const std::size_t threads = worth_threads ? std::thread::hardware_concurrency() : 1;

        // Each input is converted once, since g++ converts f16 in software.
        std::vector<Sum> a_rows(m * k);
        std::vector<Sum> b_panels(panels * k * kPanelWidth);
        const auto pack_a = [&](std::size_t row, std::size_t depth) {
            a_rows[row * k + depth] = factor<ComputeA>(a_op_, (*a_)(row, depth));
        };
        const auto pack_b = [&](std::size_t depth, std::size_t column) {
            b_panels[(column / kPanelWidth * k + depth) * kPanelWidth + column % kPanelWidth] =
                factor<ComputeB>(b_op_, (*b_)(depth, column));
        };
        const auto multiply = [&](std::size_t panel, std::size_t row) {
            const Strip sums =
                strip_of(a_rows.data() + row * k, b_panels.data() + panel * k * kPanelWidth, k);
            const std::size_t first = panel * kPanelWidth;
            for (std::size_t column = first; column < std::min(first + kPanelWidth, n); ++column) {
                store(row, column, type_convert<AccData>(sums[column - first]),
                      std::make_index_sequence<kDs>{});
            }
        };
        make_ParallelTensorFunctor(pack_a, m, k)(threads);
        make_ParallelTensorFunctor(pack_b, k, n)(threads);
        make_ParallelTensorFunctor(multiply, panels, m)(threads);
    }

  private:
    /// A panel of B this wide stays in cache while the rows of A pass by.
    static constexpr std::size_t kPanelWidth = 64;
    static constexpr std::size_t kLeastThreadedProducts = 1 << 20;

    using Sum = std::conditional_t<is_same_v<AccData, half_t> || is_same_v<AccData, bhalf_t>, float,
                                   AccData>;
    using Strip = std::array<Sum, kPanelWidth>;

    template <class Compute, class Op, class Data>
    static Sum factor(const Op& op, const Data& value) {
        Compute result{};
        op(result, value);
        return type_convert<Sum>(result);
    }

    static Strip strip_of(const Sum* a_row, const Sum* b_panel, std::size_t k) {
        Strip strip{};
        Sum* const sums = strip.data();  // Keeps calls out of the loop in an unoptimised build.
        for (std::size_t depth = 0; depth < k; ++depth, b_panel += kPanelWidth) {
            const Sum a = a_row[depth];
            for (std::size_t i = 0; i < kPanelWidth; ++i) sums[i] += a * b_panel[i];
        }
        return strip;
    }

    template <std::size_t... kD>
    void store(std::size_t row, std::size_t column, const AccData& sum,
               std::index_sequence<kD...> /*ds*/) const {
        CData result{};
        c_op_(result, sum, (*ds_)[kD](row, column)...);
        (*c_)(row, column) = result;
    }

    const Tensor<AData>* a_;
    const Tensor<BData>* b_;
    std::shared_ptr<const Ds> ds_;
    Tensor<CData>* c_;
    AOp a_op_;
    BOp b_op_;
    COp c_op_;
};

}  // namespace ck::tensor_operation::host
