#pragma once

#include "adapters/mysql/sql.h"
#include "domain/record.h"
#include "store/channels.h"

namespace reckon::store {

// The name of the large table that holds this side. Only for store/records/.
mysql::Sql RowTableOf(Side side);
// "table v WHERE conditions" for the versions of the channel's records, with those that are not published.
mysql::Sql VersionsOf(const Channel& channel);

}  // namespace reckon::store
