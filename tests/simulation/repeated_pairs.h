#pragma once

#include "tests/simulation/dice.h"
#include "tests/simulation/history.h"

namespace reckon::simulation {

// Gives one of the orders a clean pair on several days, which chance alone hardly ever does.
void AddRepeatedPairs(History& history, Dice& dice);

}  // namespace reckon::simulation
