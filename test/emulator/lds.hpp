// A block's LDS: its bytes, who touched them since the last barrier, and its banks.
#pragma once

#include "emulator/emulator.hpp"

namespace ck::emulator {

/// What LDS starts as: NaN in f16, bf16 and f32.
inline constexpr std::byte kPoison{0xFF};

struct LdsAccess {
    int offset;
    int bytes;
    bool writes;
};

class SharedMemory {
  public:
    explicit SharedMemory(int bytes) : bytes_(bytes, kPoison), writers_(bytes), readers_(bytes) {}

    /// Where the access goes. Null, after a fault, if it can go nowhere.
    std::byte* locate(const LdsAccess& access, int thread);
    void pass_barrier();

  private:
    /// A thread's index + 1.
    using User = std::uint16_t;
    static constexpr User kNobody = 0;
    static constexpr User kSeveral = 0xFFFF;

    bool races(const LdsAccess& access, User user);

    std::vector<std::byte> bytes_;
    std::vector<User> writers_;
    std::vector<User> readers_;
    bool detect_races_ = settings().detect_races;
};

/// Adds to `lds_counts` what a wave's lanes did between two meetings. The i-th access of each lane
/// is taken to be one instruction, which holds unless they took different branches.
void count_bank_conflicts(std::span<const std::vector<LdsAccess>> lanes);

}  // namespace ck::emulator
