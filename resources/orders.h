#pragma once

#include "engine/repair_plan.h"
#include "resources/resources.h"

// The payments of one order may be on any of the deployment's channels.
namespace reckon {

// store::JudgeOrders, for all usable channels.
void JudgeOrders(Resources& resources, const std::function<void()>& keep_going);

engine::PaidOrderFinder PaidOrderFinderFor(Resources& resources, const store::Channel& channel,
                                           std::function<void()> keep_going);

}  // namespace reckon
