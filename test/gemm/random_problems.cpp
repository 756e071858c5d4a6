#include "gemm/random_problems.hpp"

#include "core/arithmetic.hpp"

namespace ck::test {

Problem RandomProblems::problem(const Family& family) {
    // The quickest epilogues need rows that end on a multiple of 16 bytes too, in every group.
    has_whole_vectors_ = unit_ > 1 && one_in(2);
    if (family.kind != Kind::Grouped) return product(family);
    Problem list;
    for (index_t count = 1 + below(6); count > 0; --count) {
        Problem& group = list.groups.emplace_back(product(family));
        if (one_in(10))
            (one_in(2) ? group.modes.m : one_in(2) ? group.modes.n : group.modes.k) = {0};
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
        .k_parts = 1 + below(8),
        .epsilon = one_in(2) ? 1e-5 : 0.5,
        .data = one_in(2) ? Data::Integers : Data::Reals,
        .seed = static_cast<unsigned>(below(1000)),
        .tight = one_in(2)};
}

std::vector<index_t> RandomProblems::lengths(int rank, index_t largest) {
    std::vector<index_t> list(rank);
    const index_t whole = one_in(4) ? std::min(largest, 20) : largest;
    for (index_t& length : list) length = 1 + below(std::ceil(std::pow(whole, 1.0 / rank)));
    return list;
}

Storage RandomProblems::output(int rank) {
    Storage storage{.padding = unit_ * below(3),
                    .offset = unit_ * below(3),
                    .batch_padding = unit_ * below(3),
                    .interleaved = one_in(5)};
    for (int mode = 0; mode < rank; ++mode) {
        storage.order.insert(storage.order.begin() + below(mode + 1), mode);
    }
    return storage;
}

Storage RandomProblems::factor(int rank) {
    Storage storage = output(rank);
    if (one_in(5)) {
        storage.batch_stride = 0;
        storage.repeated = {below(rank)};
    }
    return storage;
}

Storage RandomProblems::operand(int rank) {
    Storage storage = factor(rank);
    if (one_in(3)) storage.stride = 0;
    storage.is_e = one_in(5);
    return storage;
}

}  // namespace ck::test
