#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <set>

#include "adapters/feeds/partition_log.h"
#include "adapters/feeds/rows.h"
#include "adapters/feeds/source.h"
#include "adapters/files/digest.h"
#include "adapters/kafka/consumer.h"

namespace reckon::feeds {
namespace {

using statements::Refuse;

constexpr size_t kMessagesPerRead = 20'000;
constexpr size_t kBytesPerRead = 64 << 20;
constexpr size_t kMessagesPerPoll = 1'000;
constexpr const char* kOurTableEntry = "our_table";
constexpr const char* kOtherTablesEntry = "other_tables";
constexpr std::string_view kTombstone = ", a tombstone";

class KafkaSource : public Source {
 public:
  KafkaSource(const Feed& feed, const Bookmark& bookmark)
      : feed_(feed),
        from_(std::get<KafkaFeed>(feed.config.from)),
        our_table_(bookmark.contains(kOurTableEntry)),
        other_tables_(bookmark.contains(kOtherTablesEntry)),
        decoder_(from_.format == ChangeFormat::kCanal ? MakeCanalDecoder() : MakeDebeziumDecoder(feed.config)),
        old_row_(feed.config),
        new_row_(feed.config) {
    for (int32_t partition = 0; PartitionLog::IsIn(bookmark, partition); ++partition) {
      logs_.emplace(partition, PartitionLog::Load(bookmark, partition));
    }
  }

  Reading Read(Connection& db, Delivery& delivery) override {
    if (!consumer_) consumer_.emplace(from_.kafka, StoredOffsets());
    if (!ends_) {
      surveyed_at_ = db.Now();
      ends_ = consumer_->EndOffsets();
      for (const auto& end : *ends_) LogOf(end.first);
      // A topic that was made anew may have fewer.
      std::erase_if(logs_, [&](const auto& entry) { return !entry.second.next && !ends_->contains(entry.first); });
    }
    Fetch();
    const Instant now = db.Now();
    for (uint32_t item = 1; item <= messages_.size(); ++item) Take(messages_[item - 1], item, now, delivery);
    for (const auto& [partition, offset] : consumer_->Positions()) LogOf(partition).next = offset;

    Reading reading{.progress = Describe(), .caught_up = consumer_->HasReached(*ends_)};
    if (reading.caught_up) ends_.reset();
    return reading;
  }

  Evidence EvidenceOf(uint32_t item) const override {
    const kafka::Record& message = messages_.at(item - 1);
    return {fmt::format("partition {} offset {}{}", message.partition, message.offset, message.value ? "" : kTombstone),
            message.value.value_or(message.key)};
  }

  bool ReadAgain(const Evidence& evidence, uint32_t item, Delivery& delivery) override {
    const std::vector<std::string> words = absl::StrSplit(evidence.place, ' ');
    int32_t partition = 0;
    int64_t offset = 0;
    // A tombstone has nothing to order it by, so out of its place it could delete a later version.
    if (evidence.place.ends_with(kTombstone) || words.size() != 4 || !absl::SimpleAtoi(words[1], &partition) ||
        !absl::SimpleAtoi(words[3], &offset)) {
      return false;
    }
    try {
      ChangeEvent event = decoder_->Decode(evidence.content);
      if (IsOurTable(event)) Apply(event, LogOf(partition), offset, item, delivery);
    } catch (const InputRefused& error) {
      delivery.Refuse({item, error.what()});
    }
    return true;
  }

 private:
  PartitionLog& LogOf(int32_t partition) {
    if (const auto known = logs_.find(partition); known != logs_.end()) return known->second;
    PartitionLog log;
    for (const auto& other : logs_) log.Inherit(other.second);
    return logs_.emplace(partition, std::move(log)).first->second;
  }

  kafka::Offsets StoredOffsets() const {
    kafka::Offsets offsets;
    for (const auto& [partition, log] : logs_) {
      if (log.next) offsets[partition] = *log.next;
    }
    return offsets;
  }

  void Fetch() {
    messages_.clear();
    size_t bytes = 0;
    while (messages_.size() < kMessagesPerRead && bytes < kBytesPerRead && !consumer_->HasReached(*ends_)) {
      auto polled = consumer_->Poll(kMessagesPerPoll, Duration(300));
      if (polled.empty()) break;
      for (kafka::Record& message : polled) {
        bytes += message.value ? message.value->size() : 0;
        messages_.push_back(std::move(message));
      }
    }
  }

  bool IsOurTable(const ChangeEvent& event) const {
    if (event.type == ChangeEvent::kNothing) return false;
    if (from_.tables.empty()) return true;
    if (event.table.empty()) Refuse("the event does not name its table");
    return std::ranges::any_of(from_.tables, [&](const std::string& name) {
      using statements::SameIgnoringCase;
      return SameIgnoringCase(name, event.table) || SameIgnoringCase(name, event.database + "." + event.table);
    });
  }

  void Take(const kafka::Record& message, uint32_t item, Instant now, Delivery& delivery) {
    PartitionLog& log = LogOf(message.partition);
    log.NoteMessage(message.offset);
    const std::string just_deleted = std::exchange(log.just_deleted, {});
    const auto key_hash = [&] { return HexDigest(DigestKind::kSha256, message.key); };
    try {
      if (!message.value) {
        if (just_deleted != key_hash()) TakeLoneTombstone(message.key, delivery);
        return;
      }
      ChangeEvent event = decoder_->Decode(*message.value);
      if (event.type == ChangeEvent::kDelete) log.just_deleted = key_hash();
      const bool ours = IsOurTable(event);
      other_tables_ = other_tables_ || (!ours && event.type != ChangeEvent::kNothing);
      log.NoteEvent(event, ours, now);
      our_table_ = our_table_ || ours;
      if (ours) Apply(event, log, message.offset, item, delivery);
    } catch (const InputRefused& error) {
      delivery.Refuse({item, error.what()});
    }
  }

  // Compaction has removed the deletion that came before it.
  void TakeLoneTombstone(std::string_view key, Delivery& delivery) {
    if (other_tables_) Refuse("a tombstone without its deletion does not say which table it is of");
    Json columns = decoder_->DecodeKey(key);
    decoder_->MakePlain(columns);
    const TableRow row = RowOf(columns);
    old_row_.Look(row);
    delivery.Withdraw(old_row_.PaymentId());
  }

  void Apply(ChangeEvent& event, const PartitionLog& log, int64_t offset, uint32_t item, Delivery& delivery) {
    if (event.type == ChangeEvent::kTruncate) {
      Refuse("the table was truncated; its records are kept, since dropping them would turn each into a lost order");
    }
    // The rows of a message share one order, so of several images of a row only the last may count.
    std::set<std::string, std::less<>> done;
    for (auto images = event.rows.rbegin(); images != event.rows.rend(); ++images) {
      Delivery::Fault fault{item};
      try {
        ApplyRow(event, *images, [&] { return log.OrderOf(event, offset); }, done, fault, delivery);
      } catch (const InputRefused& error) {
        fault.cause = error.what();
        delivery.Refuse(std::move(fault));
      }
    }
  }

  // Notes in `fault` what it has learnt of the row, in case it throws.
  template <class Order>
  void ApplyRow(const ChangeEvent& event, ChangeEvent::Images& images, Order order,
                std::set<std::string, std::less<>>& done, Delivery::Fault& fault, Delivery& delivery) {
    const bool deletion = event.type == ChangeEvent::kDelete;
    const bool has_old = deletion || images.before.type != Json::kNull;
    decoder_->MakePlain(images.before);
    decoder_->MakePlain(images.after);
    const TableRow before = has_old ? RowOf(images.before) : TableRow();
    const TableRow after = deletion ? TableRow() : RowOf(images.after);
    if (has_old) old_row_.Look(before);
    if (!deletion) new_row_.Look(after);
    const bool knows_old_owner = has_old && old_row_.CanTellOwner();
    const bool was_ours = knows_old_owner && old_row_.IsOurs();
    const bool may_have_been_ours = was_ours || (!knows_old_owner && (has_old || event.type != ChangeEvent::kInsert));
    const bool is_ours = !deletion && new_row_.IsOurs();
    if (!is_ours && !may_have_been_ours) return;

    // A deletion is stored even for a record that has not come yet, but only where the record is surely ours.
    const auto remove = [&](std::string_view id, std::optional<int64_t> version, bool surely_ours) {
      if (surely_ours && version) return delivery.Delete(id, version);
      delivery.Withdraw(id, version);
    };
    if (has_old && may_have_been_ours && (deletion || old_row_.PaymentId() != new_row_.PaymentId())) {
      remove(old_row_.PaymentId(), old_row_.HasVersionColumn() ? old_row_.Version() : order(), was_ours);
    }
    if (deletion) return;

    const std::string_view id = new_row_.PaymentId();
    if (event.rows.size() > 1 && !done.emplace(id).second) return;
    fault.subject = id;
    fault.version = new_row_.HasVersionColumn() ? new_row_.Version().value_or(0) : order() + 1;
    if (!is_ours || new_row_.IsSoftDeleted()) return remove(id, fault.version, is_ours || was_ours);
    RecordView record = new_row_.Record();
    record.version = fault.version;
    delivery.Put(fault.item, record);
  }

  Progress Describe() const {
    Progress progress;
    if (our_table_) progress.bookmark[kOurTableEntry] = "";
    if (other_tables_) progress.bookmark[kOtherTablesEntry] = "";
    for (const auto& [partition, log] : logs_) {
      log.Save(progress.bookmark, partition);
      progress.position +=
          fmt::format("{}{}:{}", progress.position.empty() ? "" : " ", partition, log.next.value_or(0));
    }
    // Or a misspelt table would make a feed that is complete and empty.
    if (!our_table_) {
      progress.problem = "no event of the table has come yet";
      return progress;
    }
    const MatchRules& rules = feed_.channel.rules;
    progress.vouches = PartitionLog::Witnessed(logs_, SpanOf(rules.start_date, rules.zone).begin, progress.problem);
    if (auto& span = progress.vouches) {
      span->begin = feed_.config.complete_from.value_or(span->begin);
      // A partition may have been added since the survey. And an event bears the time of its statement, but is sent
      // when its transaction commits.
      span->end = std::min(span->end, surveyed_at_) - feed_.config.settle;
    }
    return progress;
  }

  const Feed feed_;
  const KafkaFeed& from_;
  // Whether events of these have been seen.
  bool our_table_;
  bool other_tables_;
  std::map<int32_t, PartitionLog> logs_;

  std::unique_ptr<ChangeDecoder> decoder_;
  RowReader old_row_;
  RowReader new_row_;

  std::optional<kafka::Consumer> consumer_;
  std::optional<kafka::Offsets> ends_;
  Instant surveyed_at_;
  std::vector<kafka::Record> messages_;
};

}  // namespace

std::unique_ptr<Source> OpenKafka(const Feed& feed, const Bookmark& bookmark) {
  return std::make_unique<KafkaSource>(feed, bookmark);
}

}  // namespace reckon::feeds
