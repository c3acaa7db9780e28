#pragma once

#include "engine/correction.h"
#include "engine/repair_plan.h"
#include "resources/resources.h"

// The payments of one order may be on any of the deployment's channels.
namespace reckon {

// store::JudgeOrders, for all usable channels.
void JudgeOrders(Resources& resources, const std::function<void()>& keep_going);

// store::JudgeOrdersInUndo, for the same.
engine::CorrectionEffects JudgeOrdersInUndo(Resources& resources, store::Connection& db, const store::Channel& channel,
                                            const engine::Correction* correction,
                                            const std::function<void()>& keep_going);

// Why the payment of a finding may not be refunded, by what has gone back for its order. It takes no lock.
std::optional<std::string> FindObjectionToRefund(Resources& resources, store::Connection& db,
                                                 const store::Channel& channel, const Finding& finding);
engine::RefundGuard RefundGuardFor(Resources& resources, const store::Channel& channel,
                                   std::function<void()> keep_going);

engine::PaidOrderFinder PaidOrderFinderFor(Resources& resources, const store::Channel& channel,
                                           std::function<void()> keep_going);

}  // namespace reckon
