#pragma once

#include "adapters/mysql/connection.h"

namespace reckon::store {

// A condition on the difference `d`: a bulk decision about its present records awaits approval.
inline mysql::Sql AwaitsBulkApproval() {
  return {
      "EXISTS(SELECT 1 FROM recon_bulk_member m FORCE INDEX (diff_id) STRAIGHT_JOIN recon_bulk b ON b.id = m.bulk_id"
      " STRAIGHT_JOIN recon_approval r ON r.id = b.approval_id"
      " WHERE m.diff_id = d.id AND m.evidence = d.fingerprint AND r.state = 'PENDING')"};
}

}  // namespace reckon::store
