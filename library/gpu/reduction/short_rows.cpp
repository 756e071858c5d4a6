// The kernel for short rows that follow on from each other. A block moves a stretch of them through
// LDS, as f32 and in wide accesses wherever the rows end, and in between a thread has a row to
// itself. This file is compiled for the device.
#include "gpu/reduction/kernels.hpp"
#include "gpu/reduction/row_results.hpp"
#include "gpu/reduction/teams.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {

inline constexpr int kShortRowThreads = 256;
inline constexpr int kStagedValues = 32 * kShortRowThreads;
/// With longer rows, too few threads would have one.
inline constexpr int kLongestShortRow = 128;

template <class Reducer>
struct ShortRows {
    static constexpr int kThreads = kShortRowThreads;
    static constexpr int kWeightBytes = kLongestShortRow * 2 * sizeof(float);
    static constexpr int kLdsBytes = kWeightBytes + kStagedValues * sizeof(float);
    static constexpr int kResidentBlocks = 1;
    static constexpr int kSm90Blocks = 5;
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    Reducer reducer;
    RowResults<Reducer> results;
    core::ElementType type;
    core::Reduction::Term term;
    const void* x;
    /// Added to x, unless it is null.
    const void* addend;
    float addend_weight;
    void* y;
    int rows;
    int length;
    float share;  ///< 1 / length
    int block_rows;
    int early_blocks;
    HotTensor gamma;
    HotTensor beta;
    core::Epilogue after;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        process(static_cast<int>(block), lds);
    }

  private:
    static constexpr int kPiece = kChunkLength<float>;
    static constexpr int kPieces = kStagedValues / kThreads / kPiece;
    using Piece = Vector<float, kPiece>;
    using Weights = Vector<float, 2>;

    /// The block's elements.
    struct Stretch {
        long_index_t first;
        int count;
    };

    static CK_DEVICE int offset_of(int value) { return kWeightBytes + value * int{sizeof(float)}; }

    CK_DEVICE void process(int block, Lds lds) const {
        const int first_row = block * block_rows;
        const int own_rows = std::min(rows - first_row, block_rows);
        const Stretch stretch{long_index_t{first_row} * length, own_rows * length};
        if (block < early_blocks) ask_for(x, stretch);
        const bool has_column = Reducer::kNormalizes && thread_index() < length;
        const RowIndex column{0, static_cast<std::uint32_t>(thread_index())};
        if (has_column && block == 0) {
            gamma.ask_for(column);
            beta.ask_for(column);
        }
        await_turn();
        admit_next();
        if (Reducer::kNormalizes && addend != nullptr) ask_for(addend, stretch);

        CK_NO_UNROLL
        for (int pass = 0; pass < (Reducer::kNormalizes && addend != nullptr ? 2 : 1); ++pass) {
            with_hot_bits(type, [&]<class Bits>(Bits)
                                    CK_INLINE_LAMBDA { stage<Bits>(pass > 0, stretch, lds); });
        }
        if (has_column) {
            lds.store(thread_index() * int{sizeof(Weights)},
                      Weights{gamma.load(column), beta.load(column)});
        }
        barrier();
        CK_NO_UNROLL
        for (int row = thread_index(); row < own_rows; row += kThreads) {
            process_row({0, static_cast<std::uint32_t>(first_row + row)}, offset_of(row * length),
                        lds);
        }
        if constexpr (Reducer::kMapsRows) {
            barrier();
            with_hot_bits(type,
                          [&]<class Bits>(Bits) CK_INLINE_LAMBDA { write<Bits>(stretch, lds); });
        }
    }

    CK_DEVICE void ask_for(const void* tensor, Stretch stretch) const {
        constexpr int kSectorBytes = 32;
        const int bytes = type == core::ElementType::F32 ? 4 : 2;
        CK_NO_UNROLL
        for (int at = thread_index() * kSectorBytes; at < stretch.count * bytes;
             at += kThreads * kSectorBytes)
            prefetch(static_cast<const std::byte*>(tensor) + stretch.first * bytes + at);
    }

    template <class Bits>
    CK_DEVICE void stage(bool adds, Stretch stretch, Lds lds) const {
        const int own = thread_index() * kPiece;
        const Bits* source = static_cast<const Bits*>(adds ? addend : x) + stretch.first + own;
        Run<Bits, kPiece> runs[kPieces];
        CK_UNROLL
        for (int i = 0; i < kPieces; ++i) {
            const int distance = i * kThreads * kPiece;
            runs[i] = Run<Bits, kPiece>::load(source + distance, 1, stretch.count - own - distance,
                                              Access::Wide);
        }
        CK_UNROLL
        for (int i = 0; i < kPieces; ++i) {
            const int first = own + i * kThreads * kPiece;
            if (first >= stretch.count) break;
            float values[kPiece];
            widen_hot(type, runs[i], values);
            Piece piece = adds ? lds.load<Piece>(offset_of(first)) : Piece{};
            CK_UNROLL
            for (int j = 0; j < kPiece; ++j)
                piece[j] = adds ? piece[j] + addend_weight * values[j] : values[j];
            lds.store(offset_of(first), piece);
        }
    }

    /// Calls `use(column, its offset in LDS)`. Rows that start in one bank start at different
    /// columns.
    template <class Use>
    CK_DEVICE void for_each_column(int row_offset, const Use& use) const {
        int column = thread_index() % kGroupLanes * std::min(length & -length, int{kGroupLanes}) /
                     kGroupLanes;
        CK_UNROLL_FOURFOLD
        for (int left = length; left > 0; --left) {
            use(column, row_offset + column * int{sizeof(float)});
            if (++column == length) column = 0;
        }
    }

    CK_DEVICE void process_row(RowIndex index, int offset, Lds lds) const {
        const auto for_each = [&](const auto& use) CK_INLINE_LAMBDA {
            for_each_column(
                offset, [&](int /*column*/, int at) CK_INLINE_LAMBDA { use(lds.load<float>(at)); });
        };
        const auto map = [&](const auto& mapped) CK_INLINE_LAMBDA {
            for_each_column(offset, [&](int column, int at) CK_INLINE_LAMBDA {
                lds.store(at, mapped(column, lds.load<float>(at)));
            });
        };
        if constexpr (Reducer::kNormalizes) {
            const auto moments_about = [&](float origin) CK_INLINE_LAMBDA {
                core::Moments moments{};
                for_each([&](float value) CK_INLINE_LAMBDA { moments.add(value - origin); });
                return moments;
            };
            const auto standardizer = core::Standardizer::in_two_passes<FastMath>(
                lds.load<float>(offset), share, reducer.epsilon,
                [&](float origin) CK_INLINE_LAMBDA { return moments_about(origin).sum; },
                moments_about);
            results.store(index, standardizer);
            map([&](int column, float value) CK_INLINE_LAMBDA {
                const auto weights = lds.load<Weights>(column * int{sizeof(Weights)});
                return standardizer(value) * weights[0] + weights[1];
            });
        } else {
            if constexpr (Reducer::kTakesTerms) {
                core::with_term(term, [&](auto term_of) CK_INLINE_LAMBDA {
                    map([&](int /*column*/, float value)
                            CK_INLINE_LAMBDA { return term_of(value); });
                });
            }
            auto state = reducer.identity();
            core::specialize(reducer, [&](const auto& fixed) CK_INLINE_LAMBDA {
                for_each([&](float value) CK_INLINE_LAMBDA { fixed.add(state, value, 0); });
            });
            if constexpr (Reducer::kMapsRows) {
                const auto scaler = reducer.scaler(state);
                map([&](int /*column*/, float value) CK_INLINE_LAMBDA { return scaler(value); });
            } else {
                results.store(index, reducer.finished(state));
            }
        }
    }

    template <class Bits>
    CK_DEVICE void write(Stretch stretch, Lds lds) const {
        CK_NO_UNROLL
        for (int first = thread_index() * kPiece; first < stretch.count;
             first += kThreads * kPiece) {
            const auto piece = lds.load<Piece>(offset_of(first));
            float values[kPiece];
            CK_UNROLL
            for (int j = 0; j < kPiece; ++j) values[j] = piece[j];
            if constexpr (Reducer::kNormalizes) apply_after(after, values);
            narrowed_hot<Bits, kPiece>(type, values)
                .store(static_cast<Bits*>(y) + stretch.first + first, 1, stretch.count - first,
                       Access::Wide);
        }
    }
};

namespace {

using core::Reduction;
using enum Reduction::Tensor;

core::Fault bad_layout(const Reduction& problem) {
    const Reduction::Axis& row = problem.axes[0];
    const Reduction::Axis& kept = problem.axes[1];
    const auto is_packed = [&](int tensor) {
        return !core::has_tensor(problem.types, tensor) ||
               core::is_per_row(problem.types.kind, tensor) ||
               (row.strides[tensor] == 1 && core::nests(kept, row, tensor) &&
                is_aligned(problem.data[tensor], kChunkBytes));
    };
    if (problem.rank == 2 && row.is_reduced && !kept.is_reduced && row.length > 0 &&
        row.length <= kLongestShortRow && kept.length <= kMostNumberedRows &&
        has_short_strides(problem) && is_packed(kX) && is_packed(kY) && is_packed(kD0) &&
        kept.strides[kGamma] == 0 && kept.strides[kBeta] == 0) {
        return {};
    }
    return Refusal{
        concat("this kernel needs packed rows of at most ", kLongestShortRow,
               " elements, with one gamma and beta and an aligned start, but x starts at ",
               problem.data[kX], " in ", core::describe(problem))};
}

class ShortRowKernel final : public core::ReductionKernel {
  public:
    std::string name() const override { return "short_rows"; }
    bool takes(const Reduction::Types& types) const override {
        return has_hot_types(types) && has_at_most_an_addend(types);
    }

    Result<core::Plan> plan(const Reduction& problem,
                            const runtime::Device& device) const override {
        core::Fault fault = bad_layout(problem);
        if (!fault) fault = bad_prologue(problem.formula.before);
        if (!fault) fault = bad_softmax_beta(problem);
        if (fault) return *std::move(fault);
        const Figures& chip = figures_of(device);
        const double bytes = core::input_bytes(problem) + core::output_bytes(problem);
        // On an H100, a thread takes 0.03 us for each element that it maps.
        const auto length = static_cast<double>(problem.axes[0].length);
        const double row_us = length * (core::maps_rows(problem.types.kind) ? 0.03 : 0.01);
        const double slowness =
            core::maps_rows(problem.types.kind) ? 1 + std::max(length - 48, 0.0) / 150 : 0.96;
        return core::Plan{chip.launch_us +
                          std::max(row_us, slowness * bytes / chip.memory_bytes_per_us)};
    }

    void launch(const Reduction& problem, const core::Launch& launch) const override {
        const auto length = static_cast<int>(problem.axes[0].length);
        const auto rows = static_cast<int>(problem.axes[1].length);
        const int units = launch.device.compute_units;
        // Whole groups of rows keep each block's start aligned.
        const int block_rows = kGroupLanes * std::min(kStagedValues / kGroupLanes / length,
                                                      ceil_div(rows, kGroupLanes * 2 * units));
        const auto weights = [&](int tensor) {
            return HotTensor{{problem.data[tensor], 0,
                              static_cast<std::uint32_t>(problem.axes[0].strides[tensor])},
                             problem.types.tensors[tensor]};
        };
        with_hot_reducer(problem, [&]<class Reducer>(const Reducer& reducer) {
            const ShortRows<Reducer> kernel{.reducer = reducer,
                                            .results = RowResults<Reducer>(problem),
                                            .type = problem.types.tensors[kX],
                                            .term = problem.formula.term,
                                            .x = problem.data[kX],
                                            .addend = problem.data[kD0],
                                            .addend_weight = problem.formula.before.steps[0].p,
                                            .y = problem.data[kY],
                                            .rows = rows,
                                            .length = length,
                                            .share = static_cast<float>(1.0 / length),
                                            .block_rows = block_rows,
                                            .early_blocks = units * ShortRows<Reducer>::kSm90Blocks,
                                            .gamma = weights(kGamma),
                                            .beta = weights(kBeta),
                                            .after = problem.formula.after};
            const int spare_bytes = (kStagedValues - block_rows * length) * int{sizeof(float)};
            launch_kernel(kernel, ceil_div(rows, block_rows), launch,
                          {.threads = kShortRowThreads, .spare_lds_bytes = spare_bytes});
        });
    }
};

}  // namespace

void add_short_row_kernel(core::ReductionKernels& kernels) {
    kernels.push_back(std::make_shared<ShortRowKernel>());
}

}  // namespace ck::gpu
