#include "core/selection/recent_plans.hpp"

#include <atomic>
#include <bit>
#include <unordered_map>

namespace ck::core {
namespace {

/// Of a thread's keys, which is room for several hundred problems. All are forgotten when it is
/// full.
constexpr std::size_t kMostBytes = std::size_t{256} << 10;

/// Writes every field down.
class Recorder final : public FieldVisitor {
  public:
    explicit Recorder(std::vector<long_index_t>& values) : values_(values) {}

    std::size_t length_of(const Field& /*field*/, std::size_t length) override {
        values_.push_back(static_cast<long_index_t>(length));
        return length;
    }

    void integers(const Field& /*field*/, std::span<long_index_t> values,
                  std::span<const long_index_t> /*usual*/) override {
        for (const long_index_t value : values) values_.push_back(value);
    }

    void real(const Field& /*field*/, double& value, double /*usual*/) override {
        values_.push_back(std::bit_cast<long_index_t>(value));
    }

    void steps(const Field& /*field*/, Epilogue& epilogue) override {
        values_.push_back(epilogue.count);
        for (const Step& step : std::span(epilogue.steps, epilogue.count)) {
            values_.push_back(static_cast<long_index_t>(step.kind));
            values_.push_back(std::bit_cast<long_index_t>(std::array{step.p, step.q}));
        }
    }

  private:
    std::vector<long_index_t>& values_;
};

using Key = std::vector<long_index_t>;

std::string_view bytes_of(const Key& key) {
    return {reinterpret_cast<const char*>(key.data()), key.size() * sizeof(long_index_t)};
}

struct KeyHash {
    std::size_t operator()(const Key& key) const {
        return std::hash<std::string_view>()(bytes_of(key));
    }
};

/// A client's static objects may run problems after the main thread's own objects have gone.
thread_local bool is_thread_ending = false;

}  // namespace

struct RecentPlan::Memory {
    ~Memory() { is_thread_ending = true; }

    Key question;
    std::unordered_map<Key, Choice, KeyHash> answers;
    std::size_t bytes = 0;
};

std::uint64_t new_instance_id() {
    static std::atomic<std::uint64_t> count = 0;
    return ++count;
}

RecentPlan::RecentPlan(std::uint64_t instance_id, const runtime::Device& device,
                       ProblemPointer problem)
    : memory_(nullptr) {
    if (is_thread_ending) return;
    thread_local Memory memory;
    memory_ = &memory;
    // Devices are never destroyed.
    memory.question = {static_cast<long_index_t>(instance_id),
                       reinterpret_cast<std::intptr_t>(&device)};
    Recorder recorder(memory.question);
    visit_fields(problem, recorder);
}

std::optional<RecentPlan::Choice> RecentPlan::find() const {
    if (memory_ == nullptr) return std::nullopt;
    const auto found = memory_->answers.find(memory_->question);
    return found == memory_->answers.end() ? std::nullopt : std::optional(found->second);
}

void RecentPlan::keep(const Choice& choice) const {
    if (memory_ == nullptr) return;
    if (memory_->bytes > kMostBytes) {
        memory_->answers.clear();
        memory_->bytes = 0;
    }
    memory_->answers.emplace(memory_->question, choice);
    memory_->bytes += bytes_of(memory_->question).size();
}

}  // namespace ck::core
