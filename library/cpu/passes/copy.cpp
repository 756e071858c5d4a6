// Copies. Threads take tiles of the plane of axes 0 and 1, which they move a line at a time.
#include <cstring>
#include <utility>

#include "core/copy_plan.hpp"
#include "cpu/passes/line.hpp"
#include "cpu/passes/threads.hpp"

namespace ck::cpu {
namespace {

using core::Copy;

/// A transposing tile is square, so that it uses up the cache lines which it touches.
constexpr int kSquareSide = 64;

template <int kBytes>
void move_each(const InputLine& from, const OutputLine& to, int count) {
    const long_index_t from_step = from.stride * kBytes;
    const long_index_t to_step = to.stride * kBytes;
    const std::byte* source = from.data;
    std::byte* destination = to.data;
    for (int i = 0; i < count; ++i) {
        std::memcpy(destination + i * to_step, source + i * from_step, kBytes);
    }
}

void move_bits(const InputLine& from, const OutputLine& to, int count) {
    const std::size_t bytes = core::facts_of(from.type).bytes;
    if (from.stride == 1 && to.stride == 1) {
        std::memcpy(to.data, from.data, count * bytes);
        return;
    }
    switch (bytes) {
        case 1: return move_each<1>(from, to, count);
        case 2: return move_each<2>(from, to, count);
        case 4: return move_each<4>(from, to, count);
        default: return move_each<8>(from, to, count);
    }
}

template <class Real>
void convert(const Copy& copy, const InputLine& from, const OutputLine& to, int count) {
    Real values[kPieceLength];
    read(from, values, count);
    if (copy.through != core::ElementType::Other) {
        alignas(double) std::byte rounded[kPieceLength * sizeof(double)];
        write({rounded, copy.through, 1}, values, count);
        read({rounded, copy.through, 1}, values, count);
    }
    if (copy.negated) std::transform(values, values + count, values, std::negate());
    write(to, values, count);
}

void copy_line(const Copy& copy, const InputLine& from, const OutputLine& to, int count) {
    if (!core::converts(copy)) return move_bits(from, to, count);
    if (core::fits_f32(copy.from_type) && core::fits_f32(copy.through)) {
        return convert<float>(copy, from, to, count);
    }
    convert<double>(copy, from, to, count);
}

/// `from` and `to` are the tile's first lines.
void copy_tile(const Copy& copy, InputLine from, const OutputLine& to, int width, int height) {
    long_index_t from_pitch = copy.axes[1].from_stride;
    alignas(double) std::byte square[sizeof(double) * kSquareSide * kSquareSide];
    if (core::transposes(copy)) {
        // Where they lie, the columns may all compete for one set of the cache.
        const OutputLine columns{square, from.type, 1};
        for (long_index_t i = 0; i < width; ++i) {
            move_bits({from.from(i).data, from.type, from_pitch}, columns.moved(i * height),
                      height);
        }
        from = {square, from.type, height};
        from_pitch = 1;
    }
    for (int i = 0; i < height; ++i) {
        copy_line(copy, from.moved(i * from_pitch), to.moved(i * copy.axes[1].to_stride), width);
    }
}

void run(const Copy& copy, const runtime::Device& device) {
    const Copy::Axis& along = copy.axes[0];
    const Copy::Axis& across = copy.axes[1];
    const long_index_t width =
        std::min<long_index_t>(along.length, core::transposes(copy) ? kSquareSide : kPieceLength);
    const long_index_t height = std::min(across.length, kSquareSide * kSquareSide / width);
    const long_index_t tiles_along = ceil_div(along.length, width);
    const long_index_t tiles_across = ceil_div(across.length, height);

    const auto outer_axes = std::span(copy.axes, copy.rank).subspan(2);
    const long_index_t elements = core::elements_of(copy);
    const long_index_t planes = elements / along.length / across.length;
    const double bytes = real(elements) * (core::facts_of(copy.from_type).bytes +
                                           core::facts_of(copy.to_type).bytes);

    share_out(planes * tiles_along * tiles_across, bytes, device, [&](long_index_t tile) {
        const auto next_digit = [&](long_index_t radix) {
            return std::exchange(tile, tile / radix) % radix;
        };
        const long_index_t column = next_digit(tiles_along) * width;
        const long_index_t row = next_digit(tiles_across) * height;
        InputLine from = line_at(copy.from, copy.from_type, along.from_stride).from(column);
        OutputLine to = line_at(copy.to, copy.to_type, along.to_stride).from(column);
        for (const Copy::Axis& axis : outer_axes) {
            const long_index_t index = next_digit(axis.length);
            from = from.moved(index * axis.from_stride);
            to = to.moved(index * axis.to_stride);
        }
        copy_tile(copy, from.moved(row * across.from_stride), to.moved(row * across.to_stride),
                  static_cast<int>(std::min(width, along.length - column)),
                  static_cast<int>(std::min(height, across.length - row)));
    });
}

}  // namespace
}  // namespace ck::cpu

void ck::core::launch_copies(std::span<const Copy> copies, const Launch& launch) {
    for (const Copy& copy : copies) cpu::run(simplify(copy), launch.device);
}
