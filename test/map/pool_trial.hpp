// A pooling on the device, held to a plain walk over its windows.
#pragma once

#include "ck/core/window.hpp"
#include "map/fixture.hpp"

namespace ck::test {

using Kind = core::Window::Kind;

inline constexpr std::array kEveryKind{Kind::Max, Kind::IndexedMax, Kind::Average};
inline constexpr std::array kPooledTypes{
    F16, BF16, F32, I8, core::kElementType<f8_t>, core::kElementType<bf8_t>};

/// One spatial dimension. It has as many outputs as fit.
struct Span {
    long_index_t length = 1;
    long_index_t taps = 1;
    long_index_t step = 1;
    long_index_t dilation = 1;
    long_index_t left_pad = 0;
    long_index_t right_pad = left_pad;
};

struct PoolCase {
    ElementType type;
    Kind kind;
    long_index_t batch;
    long_index_t channels;
    /// The depth, the height and the width.
    std::array<Span, 3> spans;
    /// Of every tensor's dimensions, from the slowest.
    Order order{0, 2, 3, 4, 1};
    int padding = 0;
    int misalignment = 0;
    /// Whether x holds NaNs and infinities.
    bool has_specials = false;
    /// x ends with its allocation, where a sanitizer sees a stray read.
    bool tight = false;
    /// A dimension along which x's stride is 0.
    std::optional<int> repeated{};

    /// With null tensors.
    core::Window problem() const;
    ProblemFamily<core::Window> family() const;
};

struct PoolArguments : core::Window {
    void remove_tensors() { x = y = indices = nullptr; }
    void expose(Spoiler& spoiler);
};

class PoolTrial : public BasicTrial {
  public:
    PoolTrial(const ProblemFamily<core::Window>& family, const PoolCase& pool);

    const PoolArguments& arguments() const { return window_; }
    std::string description() const override;

  private:
    struct Winner {
        double value;
        long_index_t offset;
    };

    Winner pool_one(long_index_t output) const;

    PoolArguments window_;
    DeviceTensor x_;
    DeviceTensor y_;
    /// Without indices it is still passed, and must stay as it is.
    DeviceTensor indices_;
};

using PoolTest = CaseTest<core::Window, PoolCase, PoolTrial, PoolArguments>;

}  // namespace ck::test
