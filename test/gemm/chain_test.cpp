// Runs that follow one another on a stream with no wait between them, each reading what the last
// one wrote and overwriting what it read. A kernel that starts early must still see them in order.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

/// Each link adds the newer of two square matrices, shifted by one column or row, to the older.
/// The shift is a product with a permutation, so the newer matrix is A and B by turns.
class Chain {
  public:
    static constexpr int kLinks = kOnEmulator ? 3 : 10;  // Few enough to stay exact in bf16.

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
        for (const DeviceMatrix& matrix : matrices_) matrix.reset();
    }

    std::string fault() {
        DeviceMatrix& last = matrices_[(kLinks - 1) % 2];
        last.download();
        return last.fault(expected_);
    }

  private:
    static double start(long_index_t row, long_index_t column) {
        return static_cast<double>((row * row + 5 * column) % 7 % 3 - 1);
    }

    DeviceMatrix square(const Values& values) const {
        const Extent extent{size_, size_};
        return {*add_->type, {.extent = extent, .layout = 'R', .stride = size_}, values, extent};
    }

    Pattern<Bounds> follow_on_host() const {
        Pattern<double> older({size_, size_}, start);
        Pattern<double> newer = older;
        for (int number = 0; number < kLinks; ++number) {
            const auto sum = [&](long_index_t row, long_index_t column) {
                return older.row(row)[column] + (number % 2 == 0
                                                     ? newer.row(row)[(column + size_ - 1) % size_]
                                                     : newer.row((row + 1) % size_)[column]);
            };
            older = std::exchange(newer, Pattern<double>({size_, size_}, sum));
        }
        return {{size_, size_}, [&](auto row, auto column) {
                    const auto value = static_cast<float>(newer.row(row)[column]);
                    return Bounds{value, value};
                }};
    }

    const Family* add_;
    index_t size_;
    DeviceMatrix shift_;
    std::array<DeviceMatrix, 2> matrices_;
    Pattern<Bounds> expected_ = follow_on_host();
};

class ChainTest : public GemmTest {
  protected:
    static const Family& add() { return signatures()["Add RR,R>R"]; }

    /// Sizes with aligned rows and without.
    static std::vector<index_t> sizes() {
        if (kOnEmulator) return {24};
        return kOnGpu ? std::vector{64, 255, 1024} : std::vector{64, 131};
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

CK_TYPED_SUITE(Chains, ChainTest);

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

}  // namespace
}  // namespace ck::test
