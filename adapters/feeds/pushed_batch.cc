#include "adapters/feeds/pushed_batch.h"

#include <openssl/crypto.h>

#include "adapters/feeds/rows.h"
#include "adapters/feeds/source_state.h"
#include "adapters/files/digest.h"
#include "statements/times.h"

namespace reckon::feeds {
namespace {

using statements::Refuse;

void CheckKeys(const Json& batch) {
  if (batch.type != Json::kObject) Refuse("the body must be a JSON object");
  for (const Json& member : batch.items) {
    const bool list = member.key == "records" || member.key == "deletions";
    if (!list && member.key != "complete_from" && member.key != "complete_until") {
      Refuse("{} is none of records, deletions, complete_from and complete_until", statements::Quoted(member.key));
    }
    if (&batch[member.key] != &member) Refuse("{} is given twice", member.key);
    if (member.type != Json::kNull && member.type != (list ? Json::kArray : Json::kString)) {
      Refuse("{} must be {}", member.key, list ? "an array" : "a time in quotes");
    }
  }
}

std::optional<Span> ClaimOf(const Json& batch, const FeedConfig& config, Instant now) {
  const auto time = [&](const char* key) -> std::optional<Instant> {
    if (batch[key].type == Json::kNull) return std::nullopt;
    return statements::TimeReader(config.zone).Read(key, batch[key].text);
  };
  const auto until = time("complete_until");
  const auto from = time("complete_from");
  if (!until && from) Refuse("complete_from needs complete_until");
  if (!until) return std::nullopt;
  if (!from && !config.complete_from)
    Refuse("complete_until needs complete_from, in the batch or in the feed's settings");
  if (*until > now + kClockSkew) Refuse("complete_until is in the future");
  if (from > until) Refuse("complete_from is after complete_until");
  return Span{from ? *from : *config.complete_from, std::min(*until, now)};
}

template <class Take>
void ForEachRow(const Json& list, RowReader& reader, Take take) {
  for (uint32_t i = 0; i < list.items.size(); ++i) {
    try {
      const TableRow row = RowOf(list.items[i]);
      reader.Look(row);
      for (size_t cell = 0; cell < row.cells.size(); ++cell) {
        const Json& value = list.items[i].items[cell];
        if (value.type >= Json::kArray && std::ranges::count(reader.UsedColumns(), value.key) > 0) {
          Refuse("{} must be text or a number", value.key);
        }
      }
      take(i + 1);
    } catch (const InputRefused& error) {
      Refuse("{}[{}]: {}", list.key, i, error.what());
    }
  }
}

}  // namespace

bool IsAuthorised(const HttpFeed& feed, std::string_view authorization_header) {
  constexpr std::string_view kScheme = "Bearer ";
  if (!statements::SameIgnoringCase(authorization_header.substr(0, kScheme.size()), kScheme)) return false;
  // Hashes have one length, so the token's own does not show.
  const std::string given = HexDigest(DigestKind::kSha256, authorization_header.substr(kScheme.size()));
  const std::string wanted = HexDigest(DigestKind::kSha256, feed.token);
  return CRYPTO_memcmp(given.data(), wanted.data(), wanted.size()) == 0;
}

store::FlowImportResult StoreBatch(const Feed& feed, std::string_view json) {
  const Json batch = ParseJson(json);
  CheckKeys(batch);
  Delivery delivery(feed);
  RowReader reader(feed.config);
  ForEachRow(batch["records"], reader, [&](uint32_t item) {
    if (!reader.IsOurs()) return delivery.Withdraw(reader.PaymentId(), reader.Version());
    if (reader.IsSoftDeleted()) return delivery.Delete(reader.PaymentId(), reader.Version());
    delivery.Put(item, reader.Record());
  });
  ForEachRow(batch["deletions"], reader, [&](uint32_t) {
    if (const auto version = reader.Version()) return delivery.Delete(reader.PaymentId(), version);
    delivery.Withdraw(reader.PaymentId());
  });

  const auto db = feed.resources.pool().Get();
  const auto claim = ClaimOf(batch, feed.config, db->Now());
  const std::string name = "the batch with SHA-256 " + HexDigest(DigestKind::kSha256, json);
  return delivery.Store(*db, name, [&](auto faults) {
    if (!faults.empty()) Refuse("records[{}]: {}", faults.front().item - 1, faults.front().cause);
    const int64_t revision = ReadSourceState(*db, feed).revision;
    SaveProgress(*db, feed, revision, {.position = fmt::format("batch {}", revision + 1)});
    if (claim) store::DeclareCoverage(*db, feed.channel, feed.config.name, *claim);
  });
}

}  // namespace reckon::feeds
