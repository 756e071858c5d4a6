// Host tensors of any rank, seen as batches of matrices.
#pragma once

#include <sstream>

#include "ck/library/utility/host_tensor.hpp"

namespace ck::tensor_operation::host {

/// A tensor's name and shape, for a refusal.
inline std::string describe(const char* name, const HostTensorDescriptor& tensor) {
    std::ostringstream text;
    text << name << " (" << tensor << ")";
    return text.str();
}

/// A refusal, unless `tensor` has the lengths of `model`.
inline std::string refuse_unlike(const char* name, const HostTensorDescriptor& tensor,
                                 const char* model_name, const HostTensorDescriptor& model) {
    if (tensor.GetLengths() == model.GetLengths()) return "";
    return describe(name, tensor) + " must have the lengths of " + describe(model_name, model);
}

/// The first that is not empty, if any.
inline std::string first_refusal(std::initializer_list<std::string> refusals) {
    for (const std::string& refusal : refusals) {
        if (!refusal.empty()) return refusal;
    }
    return "";
}

/// Neighbouring axes of a tensor, counted through as one index with the last axis fastest.
struct Axes {
    Axes(const HostTensorDescriptor& tensor, std::size_t first, std::size_t count) {
        for (std::size_t axis = first; axis < first + count; ++axis) {
            lengths.push_back(tensor.GetLengths()[axis]);
            std::vector<std::size_t> finer;
            for (const std::size_t offset : offsets) {
                for (std::size_t index = 0; index < lengths.back(); ++index) {
                    finer.push_back(offset + index * tensor.GetStrides()[axis]);
                }
            }
            offsets = std::move(finer);
        }
    }

    std::size_t size() const { return offsets.size(); }

    std::vector<std::size_t> lengths;
    std::vector<std::size_t> offsets{0};
};

struct Matrices {
    std::size_t offset(std::size_t matrix, std::size_t row, std::size_t column) const {
        return batch.offsets[matrix] + rows.offsets[row] + columns.offsets[column];
    }

    Axes batch;
    Axes rows;
    Axes columns;
};

/// How many axes each index has. A is (batch, M, K), and C is (batch, M, N).
struct MatmulShape {
    /// What follows the batch in B: a GEMM has (K, N), and a contraction (N, K).
    enum class BOrder : std::uint8_t { KN, NK };

    std::size_t batch = 0;
    std::size_t m = 1;
    std::size_t n = 1;
    std::size_t k = 1;
    BOrder b_order = BOrder::KN;

    Matrices of_a(const HostTensorDescriptor& a) const { return split(a, m, k); }
    Matrices of_c(const HostTensorDescriptor& c) const { return split(c, m, n); }
    Matrices of_b(const HostTensorDescriptor& b) const {
        if (b_order == BOrder::KN) return split(b, k, n);
        Matrices matrices = split(b, n, k);
        std::swap(matrices.rows, matrices.columns);
        return matrices;
    }

    std::string refusal(const HostTensorDescriptor& a, const HostTensorDescriptor& b,
                        const HostTensorDescriptor& c) const {
        if (a.GetNumOfDimension() == batch + m + k && b.GetNumOfDimension() == batch + k + n &&
            c.GetNumOfDimension() == batch + m + n && fit(of_a(a), of_b(b), of_c(c))) {
            return "";
        }
        return describe("A", a) + " times " + describe("B", b) + " cannot give " + describe("C", c);
    }

  private:
    Matrices split(const HostTensorDescriptor& tensor, std::size_t rows,
                   std::size_t columns) const {
        return {{tensor, 0, batch}, {tensor, batch, rows}, {tensor, batch + rows, columns}};
    }

    static bool fit(const Matrices& a, const Matrices& b, const Matrices& c) {
        return a.batch.lengths == c.batch.lengths && b.batch.lengths == c.batch.lengths &&
               a.rows.lengths == c.rows.lengths && b.columns.lengths == c.columns.lengths &&
               a.columns.lengths == b.rows.lengths;
    }
};

}  // namespace ck::tensor_operation::host
