// The emulated chip as the one device.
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
    const std::string_view name = emulator::settings().chip.name;
    const auto* chip = std::find_if(emulator::kChips.begin(), emulator::kChips.end(),
                                    [&](const auto& model) { return model.name == name; });
    static PerDevice<Device> devices;
    return &devices.get(static_cast<int>(chip - emulator::kChips.begin()), [&] {
        return Device{.ordinal = 0,
                      .architecture = std::string(name),
                      .compute_units = kComputeUnits,
                      .cache_bytes = std::size_t{1} << 20,
                      .is_host = true};
    });
}

}  // namespace ck::runtime
