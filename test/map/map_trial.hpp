// A map on the device, held to its functor's formula.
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
    /// The input that is y itself, if any.
    std::optional<int> in_place{};
    unsigned seed = 0;
    /// About one element of each input is NaN or infinite.
    bool has_specials = false;
    /// The inputs end with their allocations, where a sanitizer sees a stray read.
    bool tight = false;
    /// If given, the result and then each input, in place of random values and the formula.
    std::vector<std::vector<double>> values{};

    /// With null tensors.
    core::Map problem() const;
    ProblemFamily<core::Map> family() const;
};

/// All tensors have one type, and those after the last of `orders` repeat it.
MapCase case_of(std::string_view functor, ElementType type, const Numbers& lengths,
                const std::vector<Order>& orders);

struct MapArguments : core::Map {
    void remove_tensors() { std::ranges::fill(data, nullptr); }
    void expose(Spoiler& spoiler);
};

class MapTrial : public BasicTrial {
  public:
    MapTrial(const ProblemFamily<core::Map>& family, MapCase map);

    MapArguments arguments() const;
    DeviceTensor& y() { return tensors_.at(core::Map::kY); }
    std::string description() const override;

  private:
    const DeviceTensor& tensor(int index) const {
        return tensors_.at(index == map_.in_place ? core::Map::kY : index);
    }
    DeviceTensor::Fill fill_of(int index) const;
    Pattern<Bounds> bounds() const;

    MapCase map_;
    std::map<int, DeviceTensor> tensors_;
};

using MapTest = CaseTest<core::Map, MapCase, MapTrial, MapArguments>;

}  // namespace ck::test
