#include "benchmark/timing/rounds.hpp"

namespace ck::profiler {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::vector<int> turn_order(int count, int round) {
    std::vector<int> order(count);
    for (int place = 0; place < count; ++place) {
        const int zigzag = place % 2 == 1 ? (place + 1) / 2 : count - (place / 2);  // 0, 1, -1, 2
        order[place] = (zigzag + (round / 2)) % count;
    }
    if (round % 2 == 1) std::ranges::reverse(order);
    return order;
}

std::vector<double> median_times(const std::vector<Candidate*>& candidates, int rounds,
                                 const Pace& pace) {
    std::vector<std::vector<double>> turns(candidates.size());
    for (int round = 0; round < rounds; ++round) {
        for (const int next : turn_order(static_cast<int>(candidates.size()), round)) {
            turns[next].push_back(candidates[next]->take_turn(pace.turn_microseconds));
        }
    }
    std::vector<double> medians(candidates.size());
    std::ranges::transform(turns, medians.begin(), median);
    return medians;
}

}  // namespace ck::profiler
