// The kernel of copies.hpp. This file is compiled for the device.
#include "gpu/map/copies.hpp"

#include "gpu/passes/elements.hpp"

namespace ck::gpu {

/// A contiguous run that is aligned only as its elements are, by the aligned pieces that hold it.
template <class Bits, int kLength>
class ShiftedRun {
  public:
    /// Whether those pieces lie within the `span` elements from `tensor` on.
    static CK_DEVICE bool is_inside(const Bits* tensor, long_index_t span, long_index_t offset) {
        const int lead = lead_bytes(tensor + offset) / int{kElementBytes};
        return offset >= lead && offset - lead + kLength + (lead > 0 ? kPieceLength : 0) <= span;
    }

    CK_DEVICE void start_loads(const Bits* source) {
        lead_ = lead_bytes(source);
        source -= lead_ / kElementBytes;
        CK_UNROLL
        for (int first = 0; first <= kWords; first += kPieceWords, source += kPieceLength) {
            if (first == kWords && lead_ == 0) continue;
            const auto piece = load_global<Vector<std::uint32_t, kPieceWords>>(source);
            CK_UNROLL
            for (int i = 0; i < kPieceWords; ++i) words_[first + i] = piece[i];
        }
    }

    CK_DEVICE Run<Bits, kLength> shifted() {
        if constexpr (kPieceWords > 2) drop_words<2>();
        drop_words<1>();
        const int bits = sizeof(Bits) < 4 ? lead_ % 4 * 8 : 0;
        Run<Bits, kLength> run;
        CK_UNROLL
        for (int i = 0; i < kWords; ++i)
            run.words[i] = (std::uint64_t{words_[i + 1]} << 32 | words_[i]) >> bits;
        return run;
    }

  private:
    static constexpr int kWords = Run<Bits, kLength>::kWords;
    static constexpr int kPieceWords = std::min(kWords, kChunkLength<std::uint32_t>);
    static constexpr std::size_t kElementBytes = sizeof(Bits);
    static constexpr std::size_t kPieceBytes = sizeof(std::uint32_t) * kPieceWords;
    static constexpr int kPieceLength = kPieceBytes / kElementBytes;

    static CK_DEVICE unsigned lead_bytes(const Bits* source) {
        return reinterpret_cast<std::uintptr_t>(source) % kPieceBytes;
    }

    template <int kCount>
    CK_DEVICE void drop_words() {
        // By a mask: hipcc would choose between two addresses, and so keep the words in memory.
        const std::uint32_t drops = 0U - lead_ / (4 * kCount) % 2;
        CK_UNROLL
        for (int i = 0; i < kWords + kCount; ++i)
            words_[i] ^= (words_[i] ^ words_[i + kCount]) & drops;
    }

    std::uint32_t words_[kWords + kPieceWords]{};
    unsigned lead_ = 0;
};

/// x's elements are as large as `From`.
template <class From, bool kConverts>
struct CopyRows {
    static constexpr int kThreads = kCopyThreads;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = 3;
    static constexpr int kSm90Blocks = kConverts || sizeof(From) == 1 ? 4 : 6;
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    CopyJobs work;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        int index = 0;
        CK_UNROLL
        for (int step = CopyJobs::kMaxJobs / 2; step > 0; step /= 2)
            index += block >= work.first_blocks[index + step] ? step : 0;
        const int first =
            static_cast<int>(block - work.first_blocks[index]) * kThreads * kCopyChunks;
        copy(work.jobs[index], first + thread_index(), block < work.early_blocks);
    }

  private:
    using To = std::conditional_t<kConverts, std::uint16_t, From>;
    static constexpr int kLength = kChunkLength<To>;
    using Source = ShiftedRun<From, kLength>;

    /// Of a chunk's first element, which may lie before its row.
    struct Place {
        long_index_t x;
        long_index_t y;
        int column;
        bool is_inside;
    };

    static CK_DEVICE void copy(const CopyJob& job, int first, bool is_early) {
        const auto* x = static_cast<const From*>(job.x);
        Place places[kCopyChunks];
        CK_UNROLL
        for (int i = 0; i < kCopyChunks; ++i) {
            places[i] = place_of(job, std::min(first + i * kThreads, job.chunks - 1));
            if (is_early && places[i].is_inside)
                prefetch_piece(x + places[i].x, kLength * sizeof(From));
        }
        await_turn();
        admit_next();

        Source sources[kCopyChunks];
        CK_UNROLL
        for (int i = 0; i < kCopyChunks; ++i) {
            if (places[i].is_inside) sources[i].start_loads(x + places[i].x);
        }
        Run<From, kLength> runs[kCopyChunks];
        CK_UNROLL
        for (int i = 0; i < kCopyChunks; ++i)
            runs[i] = places[i].is_inside ? sources[i].shifted() : gathered(job, places[i]);
        Run<To, kLength> results[kCopyChunks];
        convert(job, runs, results);
        CK_UNROLL
        for (int i = 0; i < kCopyChunks; ++i) {
            if (first + i * kThreads < job.chunks) store(job, places[i], results[i]);
        }
    }

    static CK_DEVICE Place place_of(const CopyJob& job, int number) {
        const int near_row = job.near_rows.take_digit(number);
        const int chunk = job.chunks_in_row.take_digit(number);
        const OuterAxes::Index row = job.rows.index_of(number * job.near_rows.value() + near_row);
        const auto y_row = static_cast<long_index_t>(row.offset(job.y_strides));
        const int column = chunk * kLength - lead_of(static_cast<To*>(job.y) + y_row);
        const long_index_t x = static_cast<long_index_t>(row.offset(job.x_strides)) +
                               long_index_t{column} * job.x_column_stride;
        return {x, y_row + column, column,
                Source::is_inside(static_cast<const From*>(job.x), job.x_span, x)};
    }

    static CK_DEVICE bool is_below(int column, int length) {
        return static_cast<unsigned>(column) < static_cast<unsigned>(length);
    }

    static CK_DEVICE Run<From, kLength> gathered(const CopyJob& job, Place place) {
        pin(place.column);
        std::uint32_t elements[kLength];
        CK_UNROLL
        for (int i = 0; i < kLength; ++i, place.x += job.x_column_stride) {
            elements[i] = is_below(place.column + i, job.row_length)
                              ? load_global<From>(static_cast<const From*>(job.x) + place.x)
                              : 0;
        }
        Run<From, kLength> run{};
        CK_UNROLL
        for (int i = 0; i < kLength; ++i) run.set(i, elements[i]);
        return run;
    }

    static CK_DEVICE void convert(const CopyJob& job, const Run<From, kLength> (&runs)[kCopyChunks],
                                  Run<To, kLength> (&results)[kCopyChunks]) {
        const auto for_each_chunk = [](const auto& visit) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int i = 0; i < kCopyChunks; ++i) visit(i);
        };
        if constexpr (kConverts) {
            float values[kCopyChunks][kLength]{};
            with_type_of_size<From>(job.x_type, [&]<class T>(
                                                    std::type_identity<T>) CK_INLINE_LAMBDA {
                if constexpr (core::fits_f32(core::kElementType<T>))
                    for_each_chunk([&](int i) CK_INLINE_LAMBDA { widen<T>(runs[i], values[i]); });
            });
            for_each_chunk([&](int i) CK_INLINE_LAMBDA {
                round_and_negate(job.through, job.negated, values[i]);
                results[i] = narrowed_hot<To, kLength>(job.y_type, values[i]);
            });
        } else {
            for_each_chunk([&](int i) CK_INLINE_LAMBDA { results[i] = runs[i]; });
        }
    }

    static CK_DEVICE void store(const CopyJob& job, Place place, const Run<To, kLength>& run) {
        To* y = static_cast<To*>(job.y);
        if (place.column >= 0 && place.column + kLength <= job.y_row_length)
            return store_global(y + place.y, bit_cast<Chunk>(run));
        pin(place.column);
        CK_UNROLL
        for (int i = 0; i < kLength; ++i) {
            if (is_below(place.column + i, job.y_row_length))
                store_global(y + (place.y + i), run[i]);
        }
    }
};

void launch_copy_jobs(const CopyJobs& jobs, CopyForm form, const core::Launch& launch) {
    const auto launch_for = [&]<class From>(From /*bits*/) {
        form.converts ? launch_kernel(CopyRows<From, true>{jobs}, jobs.blocks, launch)
                      : launch_kernel(CopyRows<From, false>{jobs}, jobs.blocks, launch);
    };
    switch (form.x_bytes) {
        case 1: return launch_for(std::uint8_t{});
        case 2: return launch_for(std::uint16_t{});
        default: return launch_for(std::uint32_t{});
    }
}

}  // namespace ck::gpu
