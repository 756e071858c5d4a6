#include "convolution/family.hpp"
#include "convolution/shapes.hpp"
#include "support/device.hpp"

namespace ck::test::conv {
namespace {

constexpr index_t kLongest = kOnEmulator ? 10 : 36;
/// Of multiply-adds, as `work_of` counts them.
constexpr double kMostWork = kOnEmulator ? 3e6 : 3e7;
constexpr double kMostSmallWork = 1.5e6;

double work_of(const Problem& problem) {
    double pixels = problem.images;
    double taps = 1;
    for (const Window& window : problem.windows) {
        pixels *= std::max(window.length, window.y_length());
        taps *= window.taps;
    }
    // The emulator multiplies a tile's padding too.
    const auto tiled = [](double size) { return std::max(size, kOnEmulator ? 24.0 : 3.0); };
    return problem.groups * taps * tiled(pixels) * tiled(problem.c) * tiled(problem.k);
}

/// Pads x on the right until the filter fits.
Window fitted(Window window) {
    window.right_pad = std::max(window.right_pad, window.reach() - window.length - window.left_pad);
    return window;
}

}  // namespace

Problem RandomProblems::problem(Shape shape) {
    Problem problem = sizes(shape);
    while (work_of(problem) > (is_small_ ? kMostSmallWork : kMostWork)) problem = sizes(shape);
    // Most of the kernels for one shape need the usual layout.
    if (shape == Shape::Arbitrary || dice_.one_in(3)) lay_out(problem);
    for (Storage& d : problem.ds) {
        if (dice_.one_in(3))
            d = {.repeated = kPerChannel.repeated, .has_unit_lengths = dice_.one_in(2)};
        d.is_e = dice_.one_in(5);
    }
    problem.k_parts = dice_.from(1, 8);
    problem.long_indices = dice_.one_in(2);
    problem.data = dice_.one_in(2) ? Data::Integers : Data::Reals;
    problem.has_specials = dice_.one_in(5);
    problem.seed = dice_.below(1000);
    problem.tight = dice_.one_in(2);
    return problem;
}

Problem RandomProblems::sizes(Shape shape) {
    const index_t few_groups = dice_.one_in(2) ? 1 : dice_.from(2, 4);
    const index_t images = dice_.from(1, 5);
    switch (shape) {
        case Shape::Dense:
            return {few_groups, images, 64 * dice_.from(1, 3), 64 * dice_.from(1, 5),
                    any_windows()};
        case Shape::Ragged:
            return {few_groups, images, 8 * dice_.from(1, 18), 8 * dice_.from(1, 18),
                    any_windows()};
        case Shape::Arbitrary:
            return {few_groups, images, dice_.from(1, 40), dice_.from(1, 40), any_windows()};
        case Shape::Depthwise:
            return {dice_.one_in(4) ? dice_.from(2, 70) : 8 * dice_.from(1, 20), images, 1,
                    dice_.one_in(8) ? 2 : 1, usual_windows({3, 3, 5, 7})};
        case Shape::NarrowGroups: {
            const index_t c = dice_.one_of({2, 4, 4, 8, 8, 16, 16, 32});
            return {dice_.one_in(2) ? dice_.from(2, 20) : 8 * dice_.from(1, 4), images, c,
                    dice_.one_in(5) ? dice_.one_of({4, 8, 16}) : c, usual_windows({1, 3, 3, 3, 5})};
        }
        case Shape::Stem:
            return {1, images, dice_.one_of({1, 2, 3, 3, 3, 4}),
                    dice_.one_in(5) ? dice_.from(1, 70) : 8 * dice_.from(1, 16),
                    usual_windows({3, 3, 4, 5, 7, 7})};
        case Shape::Pointwise: break;
    }
    const index_t unit = dice_.one_of({1, 8, 8});
    return {few_groups, images, unit * dice_.from(1, 24), unit * dice_.from(1, 24),
            image(dice_.from(1, kLongest), dice_.from(1, kLongest), 1, dice_.one_of({1, 1, 1, 2}))};
}

Window RandomProblems::any_window(index_t longest) {
    Window window{dice_.from(1, longest), dice_.one_of({1, 2, 3, 3, 4, 5}),
                  dice_.one_of({1, 1, 1, 2, 2, 3, 4, 6}), dice_.one_of({1, 1, 1, 1, 2, 3, 4})};
    const index_t widest_pad = dice_.one_in(5) ? window.reach() + 2 : window.reach() / 2;
    window.left_pad = dice_.from(0, widest_pad);
    window.right_pad = dice_.from(0, widest_pad);
    return fitted(window);
}

std::vector<Window> RandomProblems::any_windows() {
    const index_t rank = dice_.one_of({1, 2, 2, 3});
    std::vector<Window> windows(rank);
    const index_t longest = std::array{8 * kLongest, kLongest, kLongest / 3 + 1}[rank - 1];
    for (Window& window : windows) window = any_window(longest);
    return windows;
}

std::vector<Window> RandomProblems::usual_windows(std::initializer_list<index_t> taps) {
    if (dice_.one_in(5)) return any_windows();
    const index_t height = dice_.from(1, kLongest);
    const index_t width =
        dice_.one_in(2) ? dice_.from(1, 2 * kLongest) : 8 * dice_.from(1, kLongest / 4);
    const index_t side = dice_.one_of(taps);
    std::vector<Window> windows = image(height, width, side, dice_.from(1, 2));
    for (Window& window : windows) {
        if (dice_.one_in(6)) window.left_pad = dice_.from(0, side);
        if (dice_.one_in(6)) window.right_pad = dice_.from(0, side);
        window = fitted(window);
    }
    return windows;
}

void RandomProblems::lay_out(Problem& problem) {
    const index_t unit = dice_.one_in(2) ? 16 : 1;
    for (Storage* storage : {&problem.x, &problem.w, &problem.y}) *storage = any_storage(unit);
    for (Storage& d : problem.ds) {
        d = any_storage(unit);
        if (dice_.one_in(3)) d.repeated = {"GNCDHW"[dice_.below(6)], "GNCDHW"[dice_.below(6)]};
        d.has_unit_lengths = dice_.one_in(2);
    }
    if (dice_.one_in(2)) {
        problem.x.order = problem.y.order =
            std::array{kGroupsFirst, kChannelsLast, kChannelsFirst}[dice_.below(3)];
    }
}

Storage RandomProblems::any_storage(index_t unit) {
    Storage storage;
    if (dice_.one_in(4)) {
        for (const char letter : std::string_view("GNCDHW")) {
            storage.order.insert(dice_.below(storage.order.size() + 1), 1, letter);
        }
    } else if (dice_.one_in(3)) {
        storage.order = std::array{kGroupsFirst, kChannelsLast, "GNCDHW"}[dice_.below(3)];
    }
    if (dice_.one_in(2)) storage.padded = {"GNCDHW"[dice_.below(6)], "GCC"[dice_.below(3)]};
    storage.padding = unit * dice_.from(1, 2);
    storage.offset = unit * dice_.below(3);
    if (dice_.one_in(4)) storage.unused_stride = dice_.one_of({0, 1, 7});
    return storage;
}

void Arguments::expose(Spoiler& spoiler) {
    spoiler.takes_long_numbers = true;
    for (Tensor* tensor : {&x, &w, &y, ds.data()}) spoiler.add(tensor->lengths, tensor->strides);
    spoiler.add(steps, dilations, left_pads, right_pads, k_parts);
}

}  // namespace ck::test::conv
