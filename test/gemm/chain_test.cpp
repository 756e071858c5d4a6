// Runs that follow one another on a stream with no wait between them, each reading what the last
// one wrote and overwriting what it read. A kernel that starts early must still see them in order.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

/// Each link adds the newer of two square matrices, shifted by one column or row, to the older.
/// The shift is a product with a permutation, so the newer matrix is A and B by turns.
class Chain {
  public:
    static constexpr int kLinks = kOnEmulator ? 3 : 10;  // Few enough to stay exact in f16.

    Chain(const Family& add, index_t size)
        : add_(&add),
          size_(size),
          shift_(square([=](auto row, auto column) { return column == (row + 1) % size ? 1 : 0; })),
          matrices_{square(start), square(start)} {}

    Arguments link(int number) const {
        const void* newer = matrices_[(number + 1) % 2].data();
        void* older = matrices_[number % 2].data();
        const bool shifts_columns = number % 2 == 0;
        return {.a = shifts_columns ? newer : shift_.data(),
                .b = shifts_columns ? shift_.data() : newer,
                .ds = {older},
                .e = older,
                .m = size_,
                .n = size_,
                .k = size_,
                .stride_a = size_,
                .stride_b = size_,
                .stride_ds = {size_},
                .stride_e = size_};
    }

    void reset() const {
        for (const DeviceTensor& matrix : matrices_) matrix.reset();
    }

    std::string fault() {
        DeviceTensor& last = matrices_[(kLinks - 1) % 2];
        last.download();
        return last.fault("E", expected_);
    }

  private:
    static double start(long_index_t row, long_index_t column) {
        return static_cast<double>((row * row + 5 * column) % 7 % 3 - 1);
    }

    DeviceTensor square(const Values& values) const {
        return {number_type(add_->e.type),
                {packed(size_, size_)},
                [&](Place place) { return values(place.row, place.column); },
                {1, size_, size_}};
    }

    Pattern<Bounds> follow_on_host() const {
        const Extent extent{1, size_, size_};
        Pattern<double> older(extent, [](Place place) { return start(place.row, place.column); });
        Pattern<double> newer = older;
        for (int number = 0; number < kLinks; ++number) {
            const auto sum = [&](Place place) {
                Place from = place;
                if (number % 2 == 0) {
                    from.column = (place.column + size_ - 1) % size_;
                } else {
                    from.row = (place.row + 1) % size_;
                }
                return older[place] + newer[from];
            };
            older = std::exchange(newer, Pattern<double>(extent, sum));
        }
        return {extent, [&](Place place) { return Bounds{newer[place], newer[place]}; }};
    }

    const Family* add_;
    index_t size_;
    DeviceTensor shift_;
    std::array<DeviceTensor, 2> matrices_;
    Pattern<Bounds> expected_ = follow_on_host();
};

class ChainTest : public GemmTest {
  protected:
    static const Family& add() { return named("Add RR,R>R"); }

    /// Sizes with aligned rows and without.
    static std::vector<index_t> sizes() {
        if (kOnEmulator) return {24};
        return kOnGpu ? shared<index_t>({64, 255, 1024}, 3) : std::vector{64, 131};
    }

    /// The links take turns among `instances`.
    static void expect_in_order(Chain& chain, const Delay& delay,
                                const std::vector<const Instance*>& instances) {
        const Stream stream = make_stream();
        chain.reset();
        delay.enqueue(stream.get());
        for (int number = 0; number < Chain::kLinks; ++number) {
            const Instance& instance = *instances[number % instances.size()];
            const auto argument = add().make_argument(instance, chain.link(number));
            instance.invoker->Run(argument.get(), {stream.get()});
        }
        HIP_CHECK_ERROR(hipStreamSynchronize(stream.get()));
        EXPECT_EQ(chain.fault(), "") << instances.front()->name << " and " << instances.back()->name
                                     << " at size " << chain.link(0).m;
    }
};

CK_SUITE_FOR(Chains, ChainTest, &f16(), &f32(), &f64());

TEST_P(Chains, EachRunSeesTheLastOnesOutput) {
    const std::vector<Instance> instances = selected_instances(add());
    const Delay delay;
    for (const index_t size : sizes()) {
        Chain chain(add(), size);
        const Instance* previous = nullptr;
        for (const Instance& instance : instances) {
            if (!should_run(instance, *add().make_argument(instance, chain.link(0)))) continue;
            expect_in_order(chain, delay, {&instance});
            if (previous != nullptr && kOnGpu) expect_in_order(chain, delay, {previous, &instance});
            previous = &instance;
        }
    }
}

CK_SUITE_FOR(ChainsOfOps, GemmTest, &f16());

// Here the runs share only their workspace, or the scratch that stands in for one.
TEST_P(ChainsOfOps, ARunLeavesTheWorkspaceAloneUntilTheLastOneHasEnded) {
    if (kOnEmulator) GTEST_SKIP() << "the emulator runs one launch at a time";
    const Stream stream = make_stream();
    const Delay delay;
    Families ops = one_of_each_op();
    if (const Family& mixed = named("PassThrough RC>R f16*f8>f16"); is_built(mixed))
        ops.push_back(&mixed);
    for (const Family* family : ops) {
        Problem problem{
            .m = 72, .n = 264, .k = 1032, .batch = 2, .a = {.offset = 1}, .e = {.padding = 8}};
        Trial other(*family, problem);
        problem.seed = 1;
        expect_right(*family, problem, [&](const Call& call) {
            const auto earlier = family->make_argument(call.instance, other.arguments());
            call.instance.op->SetWorkSpacePointer(earlier.get(), call.argument.p_workspace_);
            other.reset();
            delay.enqueue(stream.get());
            call.instance.invoker->Run(earlier.get(), {stream.get()});
            call.run({stream.get()});
            HIP_CHECK_ERROR(hipStreamSynchronize(stream.get()));
            EXPECT_EQ(other.fault(), "") << call.instance.name << ": " << other.description();
        });
    }
}

}  // namespace
}  // namespace ck::test
