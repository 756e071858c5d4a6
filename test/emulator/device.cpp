// The emulated chip as device 0, and one of the other wave size as device 1.
#include "ck/host_utility/hip_check_error.hpp"
#include "emulator/emulator.hpp"
#include "runtime/runtime.hpp"
#include "runtime/text.hpp"

namespace ck::emulator {
namespace {

Settings settings_from_environment() {
    Settings settings{.chip = kChips.front(), .seed = 0};
    if (const char* seed = std::getenv("CK_EMULATOR_SEED")) settings.seed = std::stoul(seed);
    const char* name = std::getenv("CK_EMULATED_CHIP");
    if (name == nullptr) return settings;

    std::string known;
    for (const ChipModel& chip : kChips) {
        settings.chip = chip;
        if (chip.name == name) return settings;
        known += concat(" ", chip.name);
    }
    throw std::invalid_argument(concat("CK_EMULATED_CHIP is ", name, ", but takes only", known));
}

/// Gives `settings()` the chip of this device. The kernels read it far too often to ask each time.
void switch_to(int ordinal) {
    thread_local int last_ordinal = 0;
    thread_local ChipModel first_chip;
    if (std::exchange(last_ordinal, ordinal) == ordinal) return;
    ChipModel& chip = settings().chip;
    if (ordinal == 0) {
        chip = first_chip;
    } else {
        first_chip = chip;
        chip = *std::ranges::find(kChips, chip.lanes == 64 ? 32 : 64, &ChipModel::lanes);
    }
}

}  // namespace

Settings& settings() {
    thread_local Settings current = settings_from_environment();
    return current;
}

}  // namespace ck::emulator

namespace ck::runtime {

Result<const Device*> current_device() {
    // Few enough that small problems run both with and without a split of k.
    constexpr int kComputeUnits = 4;
    int ordinal = 0;
    HIP_CHECK_ERROR(hipGetDevice(&ordinal));
    emulator::switch_to(ordinal);
    const std::string_view name = emulator::settings().chip.name;
    const auto* chip = std::find_if(emulator::kChips.begin(), emulator::kChips.end(),
                                    [&](const auto& model) { return model.name == name; });
    static PerDevice<Device> devices;
    return &devices.get(2 * static_cast<int>(chip - emulator::kChips.begin()) + ordinal, [&] {
        return Device{.ordinal = ordinal,
                      .architecture = std::string(name),
                      .compute_units = kComputeUnits + ordinal,
                      .cache_bytes = std::size_t{1} << 20,
                      .is_host = true};
    });
}

}  // namespace ck::runtime
