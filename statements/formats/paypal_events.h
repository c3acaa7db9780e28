#pragma once

#include <string_view>

#include "statements/parser.h"

namespace reckon::statements {

// Of an event code, such as T1107.
Meaning MeaningOfPaypalEvent(std::string_view code);

// The event code, or its group, of a type as the dashboard writes it in any of its languages. Empty if unknown.
std::string_view PaypalEventOfType(std::string_view type);
// An authorisation, an invoice or an item of a cart.
bool IsPaypalMemo(std::string_view code);

// Sets the kind and the amount. The invoice is the reference of a payment, and the order of what follows from one.
void SetPaypalMovement(RecordView& record, Meaning meaning, int64_t gross, std::string_view invoice);

}  // namespace reckon::statements
