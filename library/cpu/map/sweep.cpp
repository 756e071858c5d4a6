// Maps. Threads take tiles of the plane of axes 0 and 1. A tile of each input becomes f32 or f64 on
// the stack, and goes through one step at a time.
#include "core/map/sweep.hpp"

#include <cstring>
#include <utility>

#include "cpu/map/routines.hpp"
#include "cpu/passes/line.hpp"
#include "cpu/passes/threads.hpp"

namespace ck::cpu {
namespace {

using core::Map;
using core::Sweep;

/// A transposing tile is square, so that it uses up the cache lines which it touches.
constexpr int kSquareSide = 64;
constexpr int kTileElements = kSquareSide * kSquareSide;
/// A line shorter than this costs more to start than to move.
constexpr int kShortLine = 8;

template <int kBytes>
void move_each(const InputLine& from, const OutputLine& to, int count) {
    const long_index_t from_step = from.stride * kBytes;
    const long_index_t to_step = to.stride * kBytes;
    const std::byte* source = from.data;
    std::byte* destination = to.data;
    for (int i = 0; i < count; ++i) {
        std::memmove(destination + i * to_step, source + i * from_step, kBytes);
    }
}

void move_bits(const InputLine& from, const OutputLine& to, int count) {
    const std::size_t bytes = core::facts_of(from.type).bytes;
    if (from.stride == 1 && to.stride == 1) {
        std::memmove(to.data, from.data, count * bytes);
        return;
    }
    switch (bytes) {
        case 1: return move_each<1>(from, to, count);
        case 2: return move_each<2>(from, to, count);
        case 4: return move_each<4>(from, to, count);
        default: return move_each<8>(from, to, count);
    }
}

void apply(const core::Step& step, float* x, const float* d, const float* e, int count) {
    map_routines().apply_step(step, x, d, e, count);
}

void apply(const core::Step& step, double* x, const double* d, const double* e, int count) {
    apply_in_groups<core::PreciseMath, 1>(step, x, d, e, count);
}

class Tile {
  public:
    /// Tile `number` of those that are `width` x `height`, but for the last along each axis.
    Tile(const Sweep& sweep, long_index_t number, long_index_t width, long_index_t height)
        : sweep_(sweep) {
        for (int i = 0; i < sweep.rank; ++i) {
            const Map::Axis& axis = sweep.axes[i];
            const long_index_t side = i == 0 ? width : i == 1 ? height : 1;
            const long_index_t sides = ceil_div(axis.length, side);
            const long_index_t first = std::exchange(number, number / sides) % sides * side;
            if (i < 2)
                (i == 0 ? width_ : height_) = static_cast<int>(std::min(side, axis.length - first));
            for (int tensor = 0; tensor < Map::kTensorCount; ++tensor)
                offsets_[tensor] += first * axis.strides[tensor];
        }
    }

    void move() const {
        for_each_line(
            Map::kX, [&](const InputLine& line, int row) { move_bits(line, y_line(row), width_); });
    }

    template <class Real>
    void compute() const {
        const int count = width_ * height_;
        alignas(64) Real values[kTileElements];
        alignas(64) Real operands[2][kTileElements];
        load(Map::kX, values);
        if (sweep_.through != core::ElementType::Other) {
            auto* rounded = reinterpret_cast<std::byte*>(operands);
            write({rounded, sweep_.through, 1}, values, count);
            read({rounded, sweep_.through, 1}, values, count);
        }
        if (sweep_.negated) std::transform(values, values + count, values, std::negate());

        int next_d = Map::kD0;
        for (const core::Step& step : std::span(sweep_.steps.steps, sweep_.steps.count)) {
            for (int i = 0; i < operand_count(step.kind); ++i) load(next_d++, operands[i]);
            apply(step, values, operands[0], operands[1], count);
        }
        for (int row = 0; row < height_; ++row) write(y_line(row), values + row * width_, width_);
    }

  private:
    OutputLine y_line(int row) const {
        return line_at(sweep_.data[Map::kY], sweep_.types.tensors[Map::kY],
                       sweep_.axes[0].strides[Map::kY])
            .moved(offsets_[Map::kY] + row * sweep_.axes[1].strides[Map::kY]);
    }

    /// Calls `use(line, row)` for each row of an input's tile.
    template <class Use>
    void for_each_line(int tensor, const Use& use) const {
        const void* data = sweep_.data[tensor];
        InputLine line = line_at(data, sweep_.types.tensors[tensor], sweep_.axes[0].strides[tensor])
                             .moved(offsets_[tensor]);
        long_index_t pitch = sweep_.axes[1].strides[tensor];
        alignas(64) std::byte packed[sizeof(double) * kTileElements];
        if (is_transposed(sweep_, tensor) && pitch == 1 && height_ >= kShortLine) {
            pack_rows(line, width_, height_, packed);
            line = {packed, line.type, 1};
            pitch = width_;
        }
        for (int row = 0; row < height_; ++row) use(line.moved(row * pitch), row);
    }

    /// Zeros follow the tile, up to a whole group.
    template <class Real>
    void load(int tensor, Real* values) const {
        for_each_line(tensor, [&](const InputLine& line, int row) {
            read(line, values + row * width_, width_);
        });
        const int count = width_ * height_;
        std::fill(values + count, values + round_up(count, kStepGroup), 0);
    }

    const Sweep& sweep_;
    long_index_t offsets_[Map::kTensorCount]{};
    int width_ = 0;
    int height_ = 0;
};

void run(Sweep sweep, const runtime::Device& device) {
    Map::Axis& along = sweep.axes[0];
    Map::Axis& across = sweep.axes[1];
    if (along.length < kShortLine && across.length > along.length) std::swap(along, across);

    const bool is_square = has_transposed_input(sweep) && across.length >= kShortLine;
    // At half the size, the tiles of a step stay in the L1 cache together.
    const int elements = is_square ? kTileElements : kTileElements / 2;
    const long_index_t width =
        std::min<long_index_t>(along.length, is_square ? kSquareSide : elements);
    const long_index_t height = std::min(across.length, elements / width);
    const long_index_t planes = elements_of(sweep) / along.length / across.length;
    const long_index_t tiles =
        planes * ceil_div(along.length, width) * ceil_div(across.length, height);

    const auto work = !sweep.converts()  ? &Tile::move
                      : needs_f64(sweep) ? &Tile::compute<double>
                                         : &Tile::compute<float>;
    share_out(tiles, traffic_bytes(sweep), device,
              [&](long_index_t number) { (Tile(sweep, number, width, height).*work)(); });
}

}  // namespace
}  // namespace ck::cpu

void ck::core::launch_sweeps(std::span<const Sweep> sweeps, const Launch& launch) {
    for (const Sweep& sweep : sweeps) cpu::run(sweep, launch.device);
}
