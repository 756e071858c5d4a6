// Loops over every index of a tensor, on host threads.
#pragma once

#include <exception>
#include <thread>
#include <utility>

#include "ck/ck.hpp"

namespace ck {
namespace utils {

/// Calls `work(first, last)` on at most `threads` ranges that together make [0, count), and waits.
/// Rethrows what a call throws.
inline void for_ranges(std::size_t count, std::size_t threads,
                       const std::function<void(std::size_t, std::size_t)>& work) {
    if (count == 0) return;
    threads = std::clamp<std::size_t>(threads, 1, count);
    std::vector<std::exception_ptr> errors(threads);
    const auto do_share = [&](std::size_t share) {
        try {
            work(count * share / threads, count * (share + 1) / threads);
        } catch (...) {
            errors[share] = std::current_exception();
        }
    };

    std::vector<std::thread> workers;
    try {
        while (workers.size() + 1 < threads) workers.emplace_back(do_share, workers.size() + 1);
        do_share(0);
    } catch (...) {  // A thread did not start. The others must still be joined.
        errors[0] = std::current_exception();
    }
    for (std::thread& worker : workers) worker.join();
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

/// Calls `visit(index)` for every index within `lengths`. Each thread goes in row-major order.
inline void for_each_index(const std::vector<std::size_t>& lengths, std::size_t threads,
                           const std::function<void(const std::vector<std::size_t>&)>& visit) {
    std::size_t count = 1;
    for (const std::size_t length : lengths) count *= length;

    for_ranges(count, threads, [&](std::size_t first, std::size_t last) {
        std::vector<std::size_t> index(lengths.size());
        for (std::size_t axis = lengths.size(), rest = first; axis-- > 0; rest /= lengths[axis]) {
            index[axis] = rest % lengths[axis];
        }
        for (std::size_t position = first; position < last; ++position) {
            visit(index);
            for (std::size_t axis = lengths.size(); axis-- > 0;) {
                if (++index[axis] < lengths[axis]) break;
                index[axis] = 0;
            }
        }
    });
}

/// `function(index[0], index[1], ...)`
template <class Function, std::size_t... kAxes>
auto call_with_index(Function& function, [[maybe_unused]] const std::vector<std::size_t>& index,
                     std::index_sequence<kAxes...> /*axes*/)
    -> decltype(function(std::size_t{index[kAxes]}...)) {
    return function(std::size_t{index[kAxes]}...);
}

}  // namespace utils

/// `make_ParallelTensorFunctor(f, lengths...)(threads)` calls `f(i...)` for every index.
template <class Function, class... Lengths>
auto make_ParallelTensorFunctor(Function function, Lengths... lengths) {
    for (const long_index_t length : {long_index_t{0}, static_cast<long_index_t>(lengths)...}) {
        if (length < 0) {
            throw std::runtime_error("a loop cannot have the length " + std::to_string(length));
        }
    }
    return [function, lengths...](std::size_t threads = 1) {
        Function shared = function;  // The client's function need not be const.
        utils::for_each_index({static_cast<std::size_t>(lengths)...}, threads,
                              [&](const std::vector<std::size_t>& index) {
                                  utils::call_with_index(shared, index,
                                                         std::index_sequence_for<Lengths...>{});
                              });
    };
}

}  // namespace ck

// NOLINTNEXTLINE(misc-unused-using-decls): older clients omit `ck::`.
using ck::make_ParallelTensorFunctor;
