// What the two convolution kernels share: the choice of loaders, and the way of the sums to E.
#pragma once

#include "gpu/convolution/job.hpp"
#include "gpu/convolution/loaders.hpp"
#include "gpu/epilogue/finish_alike.hpp"
#include "gpu/product/band.hpp"

namespace ck::gpu {

/// Of one group of a `Factor`. It is an integer, since what is not read may lie anywhere.
template <class Bits>
struct Address {
    std::uint64_t bytes;

    static CK_DEVICE Address of(const Factor& factor, int group) {
        const Address start{reinterpret_cast<std::uintptr_t>(factor.data)};
        return start.plus(group * factor.group_stride);
    }

    CK_DEVICE Address plus(std::uint64_t elements) const {
        return {bytes + elements * sizeof(Bits)};
    }

    /// One instruction, where a stride's bytes must fit in 32 bits.
    CK_DEVICE Address plus(std::uint32_t count, std::uint32_t stride) const {
        if constexpr (sizeof(Bits) > 2) return plus(std::uint64_t{count} * stride);
        const auto stride_bytes = static_cast<std::uint32_t>(stride * sizeof(Bits));
        return {bytes + std::uint64_t{count} * stride_bytes};
    }

    CK_DEVICE Stretch<Bits> stretch(int count) const {
        return {reinterpret_cast<const Bits*>(bytes), count};  // NOLINT(performance-no-int-to-ptr)
    }
};

/// A block's part of k, in chunks or in pixels.
struct Depth {
    std::uint32_t first;
    std::uint32_t end;
    int steps;

    template <int kStepLength>
    static CK_DEVICE Depth of(const ConvolutionJob& job, int split, std::uint32_t length) {
        const long_index_t part = long_index_t{job.split_steps} * kStepLength;
        const auto first = static_cast<std::uint32_t>(at_most(split * part, length));
        const auto end = static_cast<std::uint32_t>(at_most(first + part, length));
        return {first, end, static_cast<int>(ceil_div(end - first, unsigned{kStepLength}))};
    }
};

/// The sums of one block.
template <class T, class Multiplier, Tile kTile>
class GatheredProduct {
  public:
    CK_DEVICE GatheredProduct(const ConvolutionJob& job, Lds lds) : job_(job), lds_(lds) {}

    /// Does nothing unless it is `wanted`. Of its two loops, one has no branch and the other takes
    /// any factors.
    template <template <Tile, int> class A, template <Tile, int> class B, class Block>
    CK_DEVICE void add(const Block& block, bool wanted) {
        constexpr bool kCanCopy = Multiplier::kCopiesToLds && kTile.stages > 2 &&
                                  (Multiplier::kSquare > 0 || !B<kTile, 1>::kTransposed);
        const bool is_quick = job_.factors.are_wide && (kCanCopy || job_.factors.have_whole_chunks);
        multiply<A, B, kCanCopy, false>(block, wanted && !is_quick);
        multiply<A, B, kCanCopy, true>(block, wanted && is_quick);
    }

    /// `locate(places)` turns places within the tile into those in E, and returns their matrix's
    /// place in the batch.
    template <class Locate>
    CK_DEVICE void write(int split, bool has_alike_outputs, Locate locate) {
        auto wave = rounded_wave();
        for_each_run<SumOf<T>>(wave, lds_, {}, [&](auto& places, auto& sums) CK_INLINE_LAMBDA {
            const int place = locate(places);
            if constexpr (sizeof(T) == 2) {
                if (has_alike_outputs)
                    return finish_alike<T>(job_.recipe, job_.output, places, sums);
            }
            if (job_.partials.data == nullptr) {
                finish<FastMath>(job_.recipe, job_.output, places, sums);
            } else {
                store_partial_sums(job_.partials, place * job_.order.splits() + split, places,
                                   sums);
            }
        });
    }

  private:
    static constexpr int kLaneSums = kFragmentRows * kFragmentRows / Multiplier::kLanes;
    struct Rounded : Multiplier {
        using Sums = SumOf<T>[kLaneSums];
    };

    /// Where f32 is summed in f64, rounding all sums at once leaves the epilogue its registers.
    CK_DEVICE auto rounded_wave() const {
        if constexpr (sizeof(typename Multiplier::Sums) == sizeof(typename Rounded::Sums)) {
            return wave_;
        } else {
            WaveTile<Rounded, kTile> wave;
            CK_UNROLL
            for (int index = 0; index < wave.kRows * wave.kColumns * kLaneSums; ++index) {
                const int i = index / kLaneSums / wave.kColumns;
                const int j = index / kLaneSums % wave.kColumns;
                wave.sums[i][j][index % kLaneSums] =
                    static_cast<SumOf<T>>(wave_.sums[i][j][index % kLaneSums]);
            }
            return wave;
        }
    }

    template <int kRows, template <Tile, int> class Source, bool kCopies, bool kQuick>
    using Loader =
        std::conditional_t<kCopies, CopyingLoader<Multiplier, kTile, kRows, Source, kQuick>,
                           GatheringLoader<Multiplier, kTile, kRows, Source, kQuick>>;

    template <template <Tile, int> class A, template <Tile, int> class B, bool kCopies, bool kQuick,
              class Block>
    CK_DEVICE void multiply(const Block& block, bool wanted) {
        // If clang saw that the loops exclude each other, it would keep a second copy of the sums.
        if (Multiplier::uniform(!wanted || block.depth.steps == 0)) return;
        multiply_panels(Loader<kTile.m, A, kCopies, kQuick>(block),
                        Loader<kTile.n, B, kCopies, kQuick>(block), block.depth.steps, lds_, wave_);
    }

    const ConvolutionJob& job_;
    Lds lds_;
    WaveTile<Multiplier, kTile> wave_;
};

/// A row that E does not have.
inline constexpr std::uint32_t kNoRow = ~0U;

}  // namespace ck::gpu
