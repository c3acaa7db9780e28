#pragma once

#include <string_view>
#include <vector>

#include "domain/subject_finding.h"
#include "engine/judgements.h"
#include "store/channels.h"
#include "store/pool.h"

namespace reckon::store {

// Makes `findings`, whose subjects must differ, all that is wrong within one scope of a channel, such as "bank". New
// ones go to people, those that are gone close, and people's decisions stand. It joins the transaction of `db`, if
// there is one; `pool` lends a connection for new ids. Call RefreshBatchStates after the commit.
engine::JudgementCounts StoreFindings(Connection& db, Pool& pool, const Channel& channel, std::string_view scope,
                                      const std::vector<SubjectFinding>& findings, std::string_view cause,
                                      const engine::Correction* correction = nullptr);

}  // namespace reckon::store
