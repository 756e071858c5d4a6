// What the tests of maps and windows share. They reach instances through CK's interfaces, or
// through the library's own boundary where the types are run-time values.
#pragma once

#include <random>

#include "ck/core/instance.hpp"
#include "ck/library/tensor_operation_instance/device_operation_instance_factory.hpp"
#include "support/device.hpp"
#include "support/elements.hpp"
#include "support/messages.hpp"

namespace ck::test {

using Numbers = std::vector<long_index_t>;

/// One instance, however it was listed.
template <class Problem>
struct Subject {
    std::string name;
    std::function<std::string(const Problem&)> refusal;
    std::function<void(const Problem&, const StreamConfig&)> run;
};

template <class Problem>
using Subjects = std::vector<Subject<Problem>>;

template <class Problem>
Subjects<Problem> subjects_of(const std::vector<const core::Instance<Problem>*>& instances) {
    Subjects<Problem> subjects;
    for (const auto* instance : instances) {
        subjects.push_back({instance->name(),
                            [=](const Problem& problem) { return instance->refusal(problem); },
                            [=](const Problem& problem, const StreamConfig& config) {
                                instance->run(problem, nullptr, config);
                            }});
    }
    return subjects;
}

template <class DeviceOp>
auto instances_of() {
    return tensor_operation::device::instance::DeviceOperationInstanceFactory<
        DeviceOp>::GetInstances();
}

/// The factory's instances. `make_argument(op, problem)` says the problem in CK's terms.
template <class DeviceOp, class Problem, class MakeArgument>
Subjects<Problem> subjects_from_factory(MakeArgument make_argument) {
    Subjects<Problem> subjects;
    for (auto& listed : instances_of<DeviceOp>()) {
        const std::shared_ptr<DeviceOp> op = std::move(listed);
        subjects.push_back({op->GetTypeString(),
                            [=](const Problem& problem) {
                                return op->GetRefusalReason(make_argument(*op, problem).get());
                            },
                            [=](const Problem& problem, const StreamConfig& config) {
                                op->MakeInvokerPointer()->Run(make_argument(*op, problem).get(),
                                                              config);
                            }});
    }
    return subjects;
}

/// Calls `check(subject)` for each that takes the problem, which the first must.
template <class Problem, class Check>
void for_each_taker(const Subjects<Problem>& subjects, const Problem& problem, const Check& check) {
    ASSERT_FALSE(subjects.empty());
    ASSERT_EQ(subjects.front().refusal(problem), "");
    for (const Subject<Problem>& subject : subjects) {
        SCOPED_TRACE(subject.name);
        if (subject.refusal(problem).empty()) check(subject);
    }
}

/// Every subject must give a reason with these words, and throw it from a run.
template <class Problem>
void expect_refused(const Subjects<Problem>& subjects, const Problem& problem, const Words& words) {
    ASSERT_FALSE(subjects.empty());
    for (const Subject<Problem>& subject : subjects) {
        EXPECT_TRUE(mentions(subject.refusal(problem), words));
        EXPECT_TRUE(throws([&] { subject.run(problem, {}); }, words));
    }
}

/// Strides for `lengths` with the axes of `order` from the slowest to the fastest. The other axes
/// get stride 0. `padding` elements follow each row of the fastest.
inline Numbers strides_for(const Numbers& lengths, const std::vector<int>& order, int padding = 0) {
    Numbers strides(lengths.size());
    long_index_t stride = 1;
    for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
        strides[*axis] = stride;
        stride = stride * lengths[*axis] + (axis == order.rbegin() ? padding : 0);
    }
    return strides;
}

/// Where a tensor lies in its memory. Guard elements come before and after it.
struct Placement {
    static constexpr int kGuards = 16;

    Numbers strides;
    int misalignment = 0;

    long_index_t start() const { return kGuards + misalignment; }

    long_index_t offset(const Numbers& index) const {
        long_index_t sum = start();
        for (std::size_t i = 0; i < index.size(); ++i) sum += index[i] * strides[i];
        return sum;
    }

    long_index_t room_for(Numbers lengths) const {
        for (long_index_t& length : lengths) length = std::max<long_index_t>(length - 1, 0);
        return offset(lengths) + 1 + kGuards;
    }
};

template <class Visit>
void for_each_place(const Numbers& lengths, const Visit& visit) {
    if (std::ranges::count(lengths, 0) > 0) return;
    for (Numbers index(lengths.size());;) {
        visit(index);
        std::size_t axis = 0;
        while (axis < lengths.size() && ++index[axis] == lengths[axis]) index[axis++] = 0;
        if (axis == lengths.size()) return;
    }
}

class DeviceTest : public testing::Test {
  protected:
    void SetUp() override { skip_without_device(); }

    /// From `low` to `high`, both included.
    int pick(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[pick(0, static_cast<int>(choices.size()) - 1)];
    }

    std::mt19937_64 random_{1};
};

}  // namespace ck::test
