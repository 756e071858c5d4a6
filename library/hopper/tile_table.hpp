// The Hopper instances. Each row is compiled once for each element type.
#pragma once

#include "hopper/tile.hpp"

namespace ck::hopper {

inline constexpr std::array kTiles{
    Tile{.m = 128, .n = 192, .crew = Crew::PingPong, .chunk_columns = 64, .slots = 3},
    Tile{.m = 128, .n = 160, .crew = Crew::PingPong, .chunk_columns = 32, .slots = 4},
    Tile{.m = 128, .n = 128, .crew = Crew::PingPong, .chunk_columns = 64, .slots = 3},
    Tile{.m = 64, .n = 256, .crew = Crew::PingPong, .chunk_columns = 64, .slots = 3},
    Tile{.m = 64, .n = 192, .crew = Crew::PingPong, .chunk_columns = 64, .slots = 3},
    Tile{.m = 64, .n = 128, .crew = Crew::PingPong, .chunk_columns = 64, .slots = 2},
    Tile{.m = 128, .n = 256, .crew = Crew::Cooperative, .chunk_columns = 32, .slots = 3},
    Tile{.m = 128, .n = 192, .crew = Crew::Cooperative, .chunk_columns = 64, .slots = 3},
    Tile{.m = 128, .n = 128, .crew = Crew::Cooperative, .chunk_columns = 64, .slots = 2},
    Tile{.m = 128, .n = 96, .crew = Crew::Cooperative, .chunk_columns = 32, .slots = 3},
    Tile{.m = 128, .n = 64, .crew = Crew::Cooperative, .chunk_columns = 64, .slots = 1},
    Tile{.m = 128, .n = 32, .crew = Crew::Cooperative, .chunk_columns = 32, .slots = 1},
    Tile{.m = 64, .n = 96, .crew = Crew::Single, .chunk_columns = 32, .slots = 3},
    Tile{.m = 64, .n = 64, .crew = Crew::Single, .chunk_columns = 64, .slots = 1},
    Tile{.m = 64, .n = 32, .crew = Crew::Single, .chunk_columns = 32, .slots = 1},
};

/// The kernel of each row.
using EntryPoints = std::array<const void*, kTiles.size()>;
EntryPoints f16_entry_points();
EntryPoints bf16_entry_points();

}  // namespace ck::hopper
