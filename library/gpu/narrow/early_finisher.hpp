// `finish_alike` in stages, so that a residual is on its way while the kernel does other work.
#pragma once

#include "gpu/epilogue/finish_alike.hpp"

namespace ck::gpu::narrow {

/// Runs in one column of a batch of one, whose rows are evenly spaced. The first `count` lie in E.
struct EvenPlaces {
    std::uint32_t row;
    std::uint32_t row_step;
    std::uint32_t column;
    int count;
};

/// At most one D, the matrix, has more than one row. Its index `d` is -1 if there is none.
template <class T, int kCount>
class EarlyFinisher {
    using Bits = BitsOf<T>;

  public:
    static CK_DEVICE void prefetch_matrix(const Output& output, const EvenPlaces& places, int d) {
        // One request brings a line of the cache, and more would take its time.
        if (places.column % (4 * kRunLength) != 0) return;
        for_each_place<const std::byte>(places, output.ds[d],
                                        [](int /*run*/, const void* source)
                                            CK_INLINE_LAMBDA { prefetch(source); });
    }

    CK_DEVICE void load_matrix(const Output& output, EvenPlaces places, int d) {
        if (d < 0) return;
        for_each_place<const std::byte>(
            places, output.ds[d], [&](int run, const void* source) CK_INLINE_LAMBDA {
                matrix_[run] = bit_cast<Run<Bits>>(load_global<Chunk>(source));
            });
    }

    CK_DEVICE void finish(const Recipe& recipe, const Output& output, const EvenPlaces& places,
                          float (&sums)[kCount * kRunLength]) {
        const auto widen_bias = [&](const core::InputMatrix& d, float* values) CK_INLINE_LAMBDA {
            const auto bias = bit_cast<Run<Bits>>(
                load_global<Chunk>(static_cast<const Bits*>(d.data) + places.column));
            CK_UNROLL
            for (int run = 0; run < kCount; ++run, values += kRunLength) widen<T>(bias, values);
        };
        const auto widen_matrix = [&](const core::InputMatrix& /*d*/, float* values)
                                      CK_INLINE_LAMBDA { widen_all(values); };
        apply_alike_steps<true>(recipe, output, sums, widen_bias, widen_matrix);
        for_each_place<std::byte>(
            places, output.e, [&](int run, void* destination) CK_INLINE_LAMBDA {
                store_global(destination, bit_cast<Chunk>(narrowed<T>(&sums[run * kRunLength])));
            });
    }

  private:
    CK_DEVICE void widen_all(float* values) const {
        CK_UNROLL
        for (int run = 0; run < kCount; ++run, values += kRunLength) {
            Run<Bits> packed = matrix_[run];
            if constexpr (is_same_v<T, bhalf_t> && kCount > 4) {
                // Else nvcc widens them before the loop over the steps, and spills.
                CK_UNROLL
                for (std::uint32_t& word : packed.words) word = computed_once(word);
            }
            widen<T>(packed, values);
        }
    }

    template <class Byte, class Matrix, class Visit>
    static CK_DEVICE void for_each_place(const EvenPlaces& places, const Matrix& matrix,
                                         const Visit& visit) {
        // Even in bytes a stride fits in 32 bits.
        const std::uint64_t stride = static_cast<std::uint32_t>(matrix.row_stride * sizeof(T));
        Byte* column = computed_once(static_cast<Byte*>(matrix.data) + places.column * sizeof(T));
        CK_UNROLL
        for (int run = 0; run < kCount; ++run) {
            if (run < places.count)
                visit(run, column + (places.row + run * places.row_step) * stride);
        }
    }

    Run<Bits> matrix_[kCount]{};
};

}  // namespace ck::gpu::narrow
