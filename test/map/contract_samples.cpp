#include "map/map_trial.hpp"
#include "map/pool_trial.hpp"
#include "support/contracts.hpp"

namespace ck::test {

std::vector<Sample> contract_samples() {
    std::vector<Sample> samples;
    for (const long_index_t columns : {40, 41}) {
        MapCase map = case_of("Add", F32, {30, columns}, {{0, 1}, {0, 1}, {1}});
        map.in_place = core::Map::kX;
        samples.push_back(sample_of<MapTrial>(map.family(), map));
    }
    const MapCase transpose = case_of("Scale", F16, {24, 19}, {{1, 0}, {0, 1}});
    samples.push_back(sample_of<MapTrial>(transpose.family(), transpose));

    for (const PoolCase& pool :
         {PoolCase{F16, Kind::IndexedMax, 2, 8, {{{}, {7, 3, 2, 1, 1}, {6, 3, 2, 1, 1}}}},
          PoolCase{F32, Kind::Average, 1, 8, {{{}, {37, 37}, {21, 21}}}}}) {
        samples.push_back(sample_of<PoolTrial>(pool.family(), pool));
    }
    return samples;
}

}  // namespace ck::test
