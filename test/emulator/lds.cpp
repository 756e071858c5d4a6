#include "emulator/lds.hpp"

#include "runtime/text.hpp"

namespace ck::emulator {
namespace {

constexpr int kBanks = 32;
constexpr int kBankBytes = 4;
constexpr int kMaxPhases = 8;

/// LDS serves as many lanes in one clock as fill its banks, mostly consecutive ones.
int phase_of(int lane, const LdsAccess& access, Family family) {
    if (family == Family::Cdna && access.bytes == 16 && !access.writes) {
        // ds_read_b128 pairs lanes 0-3 with 20-23, 4-7 with 16-19, 8-11 with 28-31, and so on.
        const int quad = lane % 32 / 4;
        return lane / 32 * 4 + (quad < 4 ? quad : (quad - 4) ^ 1);
    }
    return lane * std::max(access.bytes, kBankBytes) / (kBanks * kBankBytes);
}

/// The distinct words that one phase wants from each bank. Lanes that share a word get it at once.
class Phase {
  public:
    void want(int word) {
        int& count = counts_[word % kBanks];
        std::array<int, kBanks>& words = words_[word % kBanks];
        if (std::find(words.begin(), words.begin() + count, word) != words.begin() + count) return;
        conflicts_ = std::max(conflicts_, count);
        words[count++] = word;
    }

    int conflicts() const { return conflicts_; }

  private:
    std::array<int, kBanks> counts_{};
    std::array<std::array<int, kBanks>, kBanks> words_;
    int conflicts_ = 0;
};

}  // namespace

std::byte* SharedMemory::locate(const LdsAccess& access, int thread) {
    const auto report = [&](const auto&... what) {
        fault(concat("the LDS ", access.writes ? "write" : "read", " of ", access.bytes,
                     " bytes at ", access.offset, what...));
        return nullptr;
    };
    if (access.offset < 0 || access.offset > std::ssize(bytes_) - access.bytes) {
        return report(" is out of bounds: the block has ", bytes_.size());
    }
    if (access.offset % access.bytes != 0) return report(" is misaligned");
    if (detect_races_ && races(access, static_cast<User>(thread + 1))) {
        return report(" races with another thread: a barrier is missing");
    }
    return &bytes_[access.offset];
}

bool SharedMemory::races(const LdsAccess& access, User user) {
    const auto is_other = [user](User last) { return last != kNobody && last != user; };
    for (int byte = access.offset; byte < access.offset + access.bytes; ++byte) {
        if (is_other(writers_[byte]) || (access.writes && is_other(readers_[byte]))) return true;
        if (access.writes) {
            writers_[byte] = user;
        } else {
            readers_[byte] = is_other(readers_[byte]) ? kSeveral : user;
        }
    }
    return false;
}

void SharedMemory::pass_barrier() {
    std::fill(writers_.begin(), writers_.end(), kNobody);
    std::fill(readers_.begin(), readers_.end(), kNobody);
}

void count_bank_conflicts(std::span<const std::vector<LdsAccess>> lanes) {
    const Family family = settings().chip.family;
    std::size_t instructions = 0;
    for (const auto& accesses : lanes) instructions = std::max(instructions, accesses.size());

    LdsCounts& counts = lds_counts();
    for (std::size_t instruction = 0; instruction < instructions; ++instruction) {
        std::array<Phase, kMaxPhases> phases;
        for (int lane = 0; lane < std::ssize(lanes); ++lane) {
            if (instruction >= lanes[lane].size()) continue;
            const LdsAccess& access = lanes[lane][instruction];
            Phase& phase = phases.at(phase_of(lane, access, family));
            for (int byte = 0; byte < access.bytes; byte += kBankBytes) {
                phase.want((access.offset + byte) / kBankBytes);
            }
        }
        ++counts.instructions;
        for (const Phase& phase : phases) counts.bank_conflicts += phase.conflicts();
    }
}

LdsCounts& lds_counts() {
    thread_local LdsCounts counts;
    return counts;
}

}  // namespace ck::emulator
