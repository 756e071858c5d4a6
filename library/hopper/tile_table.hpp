// The Hopper instances. Each row is compiled once for each element type of its factors.
#pragma once

#include "hopper/tile.hpp"

namespace ck::hopper {

inline constexpr auto kTiles = [] {
    using enum Crew;
    using enum Factors;
    using enum Duty;
    constexpr bool kUnaligned = true;
    // clang-format off
    return std::array{
        //     m    n  crew    chunk slots
        Tile{128, 192, PingPong,    64, 3},
        Tile{128, 128, PingPong,    64, 3},
        Tile{ 64, 192, PingPong,    64, 3},
        Tile{ 64, 128, PingPong,    64, 2},
        Tile{192, 192, Cooperative, 32, 2},
        Tile{192, 128, Cooperative, 64, 2},
        Tile{192,  64, Cooperative, 64, 1},
        Tile{128, 256, Cooperative, 32, 3},
        Tile{128, 192, Cooperative, 64, 3},
        Tile{128, 128, Cooperative, 64, 2},
        Tile{128,  96, Cooperative, 32, 3},
        Tile{128,  64, Cooperative, 64, 1},
        Tile{128,  32, Cooperative, 32, 1},
        Tile{ 64,  96, Single,      32, 3},
        Tile{ 64,  64, Single,      64, 1},
        Tile{ 64,  32, Single,      32, 1},

        Tile{128, 192, PingPong,    64, 2, Integer8},
        Tile{128, 128, PingPong,    64, 2, Integer8},
        Tile{128, 256, Cooperative, 32, 2, Integer8},
        Tile{128,  64, Cooperative, 64, 1, Integer8},
        Tile{ 64,  64, Single,      64, 1, Integer8},
        Tile{ 64,  32, Single,      32, 1, Integer8},

        // One consumer adds its step in f32 while the other's runs, so none is ping-pong.
        Tile{128, 256, Cooperative, 32, 2, Float8},
        Tile{128, 192, Cooperative, 64, 1, Float8},
        Tile{128, 128, Cooperative, 64, 1, Float8},
        Tile{128,  64, Cooperative, 64, 1, Float8},
        Tile{ 64,  64, Single,      64, 1, Float8},
        Tile{ 64,  32, Single,      32, 1, Float8},

        Tile{128, 256, Cooperative, 32, 3, Float16, Grouped},
        Tile{128, 128, PingPong,    64, 2, Float16, Grouped},
        Tile{ 64, 128, PingPong,    64, 2, Float16, Grouped},

        Tile{128, 192, PingPong,    64, 3, Float16, Normalizing},
        Tile{128, 128, PingPong,    64, 2, Float16, Normalizing},
        Tile{ 64, 128, PingPong,    64, 2, Float16, Normalizing},
        Tile{128, 192, Cooperative, 64, 3, Float16, Normalizing},
        Tile{128, 128, Cooperative, 64, 2, Float16, Normalizing},
        Tile{128,  64, Cooperative, 64, 1, Float16, Normalizing},
        Tile{ 64,  64, Single,      64, 1, Float16, Normalizing},
        Tile{128, 128, PingPong,    64, 2, Float16, Normalizing, kUnaligned},
        Tile{128,  64, Cooperative, 64, 1, Float16, Normalizing, kUnaligned},

        Tile{128, 192, PingPong,    64, 3, Float16, Reducing},
        Tile{128, 128, PingPong,    64, 3, Float16, Reducing},
        Tile{128, 256, Cooperative, 32, 3, Float16, Reducing},
        Tile{128,  64, Cooperative, 64, 1, Float16, Reducing},
        Tile{ 64,  64, Single,      64, 1, Float16, Reducing},

        Tile{128, 256, Cooperative, 32, 3, Float16, Complex},
        Tile{128, 128, PingPong,    64, 2, Float16, Complex},

        Tile{128, 256, Cooperative, 32, 3, Float16, Folded},
        Tile{128, 128, PingPong,    64, 3, Float16, Folded},

        Tile{128, 192, PingPong,    64, 2, Float16, Sliding},
        Tile{192, 128, PingPong,    64, 2, Float16, Sliding},
        Tile{128, 128, PingPong,    64, 2, Float16, Sliding},
        Tile{256,  64, PingPong,    64, 3, Float16, Sliding},
        Tile{256,  32, PingPong,    32, 4, Float16, Sliding},
        Tile{128, 256, Cooperative, 32, 3, Float16, Sliding},
        Tile{128, 128, Cooperative, 64, 2, Float16, Sliding},
        Tile{128,  96, Cooperative, 32, 3, Float16, Sliding},
        Tile{128,  64, Cooperative, 64, 1, Float16, Sliding},
        Tile{ 64,  64, Single,      64, 1, Float16, Sliding},
        Tile{ 64,  32, Single,      32, 1, Float16, Sliding},

        Tile{128, 128, PingPong,    64, 2, Integer8, Sliding},
        Tile{128,  64, PingPong,    64, 2, Integer8, Sliding},
        Tile{ 64,  64, Single,      64, 1, Integer8, Sliding},

        Tile{128, 128, PingPong,    64, 1, Float16, Correlating},
        Tile{128, 192, Cooperative, 64, 1, Float16, Correlating},
        Tile{128, 128, Cooperative, 64, 1, Float16, Correlating},
        Tile{128,  64, Cooperative, 64, 1, Float16, Correlating},
        Tile{ 64, 256, Single,      64, 1, Float16, Correlating},
        Tile{ 64, 192, Single,      64, 1, Float16, Correlating},
        Tile{ 64,  64, Single,      64, 1, Float16, Correlating},
    };
    // clang-format on
}();

/// The kernel of each row, or null where the row is for other factors or another duty.
using EntryPoints = std::array<const void*, kTiles.size()>;
template <core::ElementType kType, Duty kDuty>
EntryPoints entry_points();

}  // namespace ck::hopper
