#include "gemm/random_problems.hpp"

#include "core/arithmetic.hpp"

namespace ck::test {

Problem RandomProblems::problem(const Family& family) {
    unit_ = dice_.one_of({1, kAligned});
    // The quickest epilogues need rows that end on a multiple of 16 bytes too, in every group.
    has_whole_vectors_ = unit_ > 1 && dice_.one_in(2);
    if (family.kind != Kind::Grouped) return product(family);
    Problem list;
    for (index_t count = 1 + dice_.below(6); count > 0; --count) {
        Problem& group = list.groups.emplace_back(product(family));
        if (dice_.one_in(10))
            (dice_.one_in(2)   ? group.modes.m
             : dice_.one_in(2) ? group.modes.n
                               : group.modes.k) = {0};
    }
    return list;
}

Problem RandomProblems::product(const Family& family) {
    const auto [batch, m, n, k] = family.ranks;
    const int e_rank = batch + m + n;
    std::vector<index_t> columns = lengths(n, largest_);
    if (has_whole_vectors_) columns.back() = round_up(columns.back(), 8);
    return {
        .modes = {lengths(batch, 5), lengths(m, largest_), columns, lengths(k, largest_)},
        .stride_multiple = unit_,
        .a = factor(batch + m + k),
        .b = factor(batch + k + n),
        .ds = {operand(e_rank), operand(e_rank), operand(e_rank), operand(e_rank), operand(e_rank)},
        .e = output(e_rank),
        .more = {output(0), output(0), output(0)},
        .k_parts = 1 + dice_.below(8),
        .epsilon = dice_.one_in(2) ? 1e-5 : 0.5,
        .data = dice_.one_in(2) ? Data::Integers : Data::Reals,
        .has_specials = dice_.one_in(5),
        .seed = static_cast<unsigned>(dice_.below(1000)),
        .tight = dice_.one_in(2)};
}

std::vector<index_t> RandomProblems::lengths(int rank, index_t largest) {
    std::vector<index_t> list(rank);
    const index_t whole = dice_.one_in(4) ? std::min(largest, 20) : largest;
    for (index_t& length : list) length = 1 + dice_.below(std::ceil(std::pow(whole, 1.0 / rank)));
    return list;
}

Storage RandomProblems::output(int rank) {
    return {.padding = unit_ * dice_.below(3),
            .offset = unit_ * dice_.below(3),
            .batch_padding = unit_ * dice_.below(3),
            .interleaved = dice_.one_in(5),
            .order = dice_.order(rank)};
}

Storage RandomProblems::factor(int rank) {
    Storage storage = output(rank);
    if (dice_.one_in(5)) {
        storage.batch_stride = 0;
        storage.repeated = {dice_.below(rank)};
    }
    return storage;
}

Storage RandomProblems::operand(int rank) {
    Storage storage = factor(rank);
    if (dice_.one_in(3)) storage.stride = 0;
    storage.is_e = dice_.one_in(5);
    return storage;
}

void Arguments::expose(Spoiler& spoiler) {
    spoiler.add(k_parts);
    for (Arguments& group : groups) group.expose(spoiler);
    if (!groups.empty()) return;
    spoiler.add(m, n, k, stride_a, stride_b, stride_ds[0], stride_e, batch, batch_stride_a,
                batch_stride_b, batch_stride_e);
    for (Axes* axes : {&a_axes, &b_axes, d_axes.data(), &e_axes}) {
        for (std::vector<Axis>* part : {&axes->batch, &axes->rows, &axes->columns}) {
            spoiler.add_length_of(*part);
            for (Axis& axis : *part) spoiler.add(axis.length, axis.stride);
        }
    }
}

}  // namespace ck::test
