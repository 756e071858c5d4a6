// The one problem behind reduce, softmax and normalisation. Each axis is kept or reduced, and a row
// is the elements that share their indices along the kept axes.
#pragma once

#include "ck/core/element_type.hpp"
#include "ck/core/epilogue.hpp"
#include "ck/core/instance.hpp"

namespace ck::core {

struct Reduction {
    static constexpr int kMaxRank = 8;

    enum class Kind : std::uint8_t {
        Reduce,     ///< y = alpha root(op(term(x)) / divisor) + beta y, for each row
        Softmax,    ///< y = alpha softmax(x) + beta y
        Normalize,  ///< y = after(standardised(before(x, Ds)) gamma + beta)
        Moments,    ///< y = sum(x) / divisor, and squares = sum(x^2) / square_divisor
    };
    /// `AMax` is a maximum that starts from 0.
    enum class Operator : std::uint8_t { Add, Multiply, Min, Max, AMax };
    enum class Term : std::uint8_t { Value, Magnitude, Square };

    enum Tensor : int {
        kX,
        kIndices,  ///< Of each row's minimum or maximum
        kY,
        kSquares,
        kGamma,
        kBeta,
        kMean,              ///< May be null
        kInverseDeviation,  ///< May be null
        kPrior,             ///< Y before the run. The library fills this in.
        kPosition,          ///< No memory: its offsets are the indices. The library fills this in.
        kD0,
        kTensorCount = kD0 + kMaxOperands,
    };

    struct Types {
        Kind kind;
        /// The least that the sums must hold.
        ElementType sums;
        /// `Other` for those that the problem lacks.
        ElementType tensors[kTensorCount];
    };

    struct Axis {
        long_index_t length;
        bool is_reduced;
        long_index_t strides[kTensorCount];
    };

    /// Each kind reads the members that its comment names.
    struct Formula {
        Operator op = Operator::Add;
        Term term = Term::Value;
        bool takes_root = false;
        double divisor = 1;
        double square_divisor = 1;
        double alpha = 1;
        /// At 0, y is not read.
        double beta = 0;
        double epsilon = 0;
        Epilogue before{};
        /// Reads no operand.
        Epilogue after{};
    };

    Types types{};
    Formula formula{};
    int rank = 0;
    /// An index counts through the reduced axes, of which the last is the fastest.
    Axis axes[kMaxRank]{};
    /// The inputs are only read.
    void* data[kTensorCount]{};
    /// What the adapter found wrong with the client's lists, if anything. It is the refusal.
    std::string fault{};

    static constexpr const char* name_of(int tensor) {
        constexpr const char* kNames[kTensorCount] = {
            "x",       "the indices", "y",        "the squares",
            "gamma",   "beta",        "the mean", "the inverse deviation",
            "y",       "the indices", "input 1",  "input 2",
            "input 3", "input 4",     "input 5"};
        return kNames[tensor];
    }
};

/// The instances built for `types`, always in the same order; none if the types are not built.
/// The first takes every valid problem and hands it to the kernel that should be fastest.
CK_API std::vector<const Instance<Reduction>*> reduction_instances(const Reduction::Types& types);

}  // namespace ck::core
