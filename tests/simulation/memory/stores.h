#pragma once

#include "engine/change_source.h"
#include "tests/simulation/memory/state.h"

// The engine's stores in memory, written as plainly as their descriptions allow.
namespace reckon::simulation {

std::unique_ptr<engine::GroupSource> OpenGroupSource(Memory& memory);
std::unique_ptr<engine::BookingSource> OpenBookingSource(Memory& memory);
std::unique_ptr<engine::ChangeSource> OpenChangeSource(Memory& memory);
std::unique_ptr<engine::ResultStore> OpenResultStore(Memory& memory);
std::unique_ptr<engine::LoneStore> OpenLoneStore(Memory& memory);
std::unique_ptr<engine::RuleStore> OpenRuleStore(Memory& memory);
std::unique_ptr<engine::LiveStore> OpenLiveStore(Memory& memory);
// Without the guards, an export may take away most of a day's records, and no file is taken for a repeat.
enum class FileGuards : uint8_t { kOn, kOff };
std::unique_ptr<engine::VersionStore> OpenVersionStore(Memory& memory, FileGuards guards = FileGuards::kOn);
std::unique_ptr<engine::RepairStore> OpenRepairStore(Memory& memory);

// A store call ticks `crashes`, which must outlive it.
std::unique_ptr<Deployment> OpenMemoryDeployment(const MatchRules& rules, Crashes& crashes);
std::unique_ptr<Deployment> OpenUnguardedDeployment(const MatchRules& rules, Crashes& crashes);

}  // namespace reckon::simulation
