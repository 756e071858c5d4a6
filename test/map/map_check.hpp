// Runs a map on every instance that takes it, and compares each result with the functor's formula.
#pragma once

#include "ck/core/map.hpp"
#include "map/fixture.hpp"
#include "support/estimate.hpp"

namespace ck::test {

struct MapFunctor {
    std::string name;
    core::Epilogue steps;
    Formula formula;
};

/// Every functor that is made of steps, but for those that requantise.
const std::vector<MapFunctor>& map_functors();
const MapFunctor& map_functor(std::string_view name);

struct MapTensor {
    ElementType type;
    Placement placement;
};

struct MapCase {
    MapFunctor functor;
    Numbers lengths;
    /// y, x and the Ds.
    std::vector<MapTensor> tensors;
    /// y is x.
    bool in_place = false;
    StreamConfig config{};

    /// With null tensors.
    core::Map problem() const;
};

/// With the library's instances for the case's types.
void expect_right(const MapCase& map);
void expect_right(const MapCase& map, const Subjects<core::Map>& subjects);

}  // namespace ck::test
