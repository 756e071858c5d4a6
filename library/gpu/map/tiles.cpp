// The kernel of tiles.hpp. This file is compiled for the device.
#include "gpu/map/tiles.hpp"

#include "gpu/passes/elements.hpp"

namespace ck::gpu {

template <class Bits>
struct MapTiles : TileJob {
    static constexpr int kThreads = kTileThreads;
    static constexpr int kLdsBytes = tile_lds_bytes(sizeof(Bits));
    static constexpr int kResidentBlocks = 1;
    static constexpr int kSm90Blocks = sizeof(Bits) == 1 ? 4 : 5;
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        const Place place = place_of(static_cast<int>(block));
        load(place, block < early_blocks, lds);
        barrier();
        store(place, lds);
    }

  private:
    static constexpr int kLength = kChunkLength<Bits>;
    static constexpr int kBytes = sizeof(Bits);

    struct Place {
        const Bits* x;
        Bits* y;
        bool starts_rows;
        /// Of the plane, from the tile's corner on.
        int columns_left;
        int rows;
    };

    CK_DEVICE Place place_of(int block) const {
        const std::uint32_t column = tiles_along.take_digit(block) * tile_length;
        const std::uint32_t row = tiles_across.take_digit(block) * tile_rows;
        const OuterAxes::Index plane = outer.index_of(block);
        return {.x = static_cast<const Bits*>(x) + plane.offset(x_strides) +
                     std::uint64_t{row} * x_row_stride + std::uint64_t{column} * x_column_stride,
                .y = static_cast<Bits*>(y) + plane.offset(y_strides) +
                     std::uint64_t{row} * y_row_stride + column,
                .starts_rows = column == 0,
                .columns_left = row_length - static_cast<int>(column),
                .rows = std::min(rows - static_cast<int>(row), tile_rows)};
    }

    CK_DEVICE void load(const Place& place, bool is_early, Lds lds) const {
        int column = thread_index();
        const int row = grid_rows.take_digit(column);
        const int rows_left = place.rows - row;
        const int columns_left = std::min(place.columns_left, tile_length + overlap) - column;
        const bool reads = column < grid_columns && rows_left > 0 && columns_left > 0;
        int count = reads ? move.quotient((moves_across ? rows_left : columns_left) - 1) + 1 : 0;
        const Bits* source =
            place.x + std::uint64_t{x_row_stride} * row + std::uint64_t{x_column_stride} * column;
        const std::uint64_t step =
            std::uint64_t{moves_across ? x_row_stride : x_column_stride} * move.value();
        if (is_early) {
            CK_NO_UNROLL
            for (int i = 0; i < count; ++i) prefetch_piece(source + i * step, kBytes);
        }
        await_turn();
        admit_next();

        std::uint32_t elements[kTileLoads];
        CK_UNROLL
        for (int i = 0; i < kTileLoads; ++i, source += step)
            elements[i] = i < count ? load_global<Bits>(source) : 0;
        barrier();  // Else nvcc would wait for the first loads before it started the rest.
        pin(count);
        const int offset = offset_of(place, row, column);
        const int lds_step = move.value() * (moves_across ? pitch : 1) * kBytes;
        const int spare = thread_index() * int{sizeof(std::uint32_t)};
        CK_UNROLL
        for (int i = 0; i < kTileLoads; ++i)
            lds.store(i < count ? offset + i * lds_step : spare, static_cast<Bits>(elements[i]));
    }

    CK_DEVICE int offset_of(const Place& place, int row, int column) const {
        return kSpareTileBytes + (lead_of(place.y) + row * pitch + column) * kBytes;
    }

    CK_DEVICE void store(const Place& place, Lds lds) const {
        const int length = is_joined ? place.rows * row_length : place.columns_left;
        const int end = is_joined ? length : std::min(length, tile_length);
        const int count = chunks_in_row.value() * (is_joined ? 1 : place.rows);
        CK_NO_UNROLL
        for (int number = thread_index(); number < count; number += kThreads) {
            int row = number;
            const int chunk = chunks_in_row.take_digit(row);
            Bits* destination =
                place.y + std::uint64_t{y_row_stride} * static_cast<std::uint32_t>(row);
            const int first = chunk * kLength - lead_of(destination);
            if (first >= end || (first < 0 && !place.starts_rows)) continue;

            Run<Bits, kLength> run = finished(
                bit_cast<Run<Bits, kLength>>(lds.load<Chunk>(offset_of(place, row, first))));
            if (first >= 0 && first + kLength <= length) {
                store_global(destination + first, bit_cast<Chunk>(run));
                continue;
            }
            CK_UNROLL
            for (int i = 0; i < kLength; ++i) {
                if (static_cast<unsigned>(first + i) < static_cast<unsigned>(length))
                    store_global(destination + first + i, run[i]);
            }
        }
    }

    CK_DEVICE Run<Bits, kLength> finished(Run<Bits, kLength> run) const {
        if constexpr (kBytes > 1) {
            if (steps.count == 0) return run;
            float values[kLength];
            widen_hot(type, run, values);
            apply_after<core::StepSet::Basic>(steps, values);
            return narrowed_hot<Bits, kLength>(type, values);
        } else {
            return run;
        }
    }
};

void launch_tiles(const TileJob& job, const core::Launch& launch) {
    const auto launch_for = [&]<class Bits>(Bits /*bits*/) {
        launch_kernel(MapTiles<Bits>{job}, job.blocks, launch,
                      {.threads = kTileThreads,
                       .spare_lds_bytes = MapTiles<Bits>::kLdsBytes - job.lds_bytes()});
    };
    switch (core::facts_of(job.type).bytes) {
        case 1: return launch_for(std::uint8_t{});
        case 2: return launch_for(std::uint16_t{});
        default: return launch_for(std::uint32_t{});
    }
}

}  // namespace ck::gpu
