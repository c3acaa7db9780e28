#include "statements/proposal/mapping_proposal.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <set>

#include "domain/lists.h"
#include "statements/proposal/column_names.h"
#include "statements/text.h"

namespace reckon::statements {
namespace {

using enum ColumnRole;
using Profile = const ColumnProfile*;
using Fits = std::function<bool(const ColumnProfile&)>;

bool AnyValues(const ColumnProfile&) { return true; }
bool HoldsWords(const ColumnProfile& column) { return !column.words().empty(); }
bool HoldsAmounts(const ColumnProfile& column) { return column.amounts().all; }
bool HoldsTimes(const ColumnProfile& column) { return column.filled() > 0 && column.times().all; }
bool HoldsCurrencies(const ColumnProfile& column) {
  const auto is_code = [](const std::string& word) { return Currency::Find(absl::AsciiStrToUpper(word)).has_value(); };
  return HoldsWords(column) && std::ranges::all_of(column.words(), is_code);
}

template <class Texts>
std::string Listed(const Texts& texts) {
  return fmt::format("{}", fmt::join(Pluck(texts, [](const auto& text) { return Quoted(text); }), ", "));
}

template <class Texts>
std::string TomlList(const Texts& texts) {
  return fmt::format("[{}]", fmt::join(Pluck(texts, [](const auto& text) { return TomlText(text); }), ", "));
}

class Proposer {
 public:
  Proposer(const TableProfile& table, MappedFile file) : table_(table), file_(file) {}

  MappingProposal Run(std::string_view channel) && {
    if (!table_.sheet.empty()) {
      Set("sheet", TomlText(table_.sheet));
      Note("several sheets hold a table, and this one is only the likeliest");
    }
    if (file_ == MappedFile::kBank) {
      Map("party", Take(kParty));
      Map("text", Take(kText));
    }
    const bool all_are_refunds = ProposeReferences();
    ProposeMoney(all_are_refunds);
    const bool some_lack_payment_time = ProposeTime();
    if (file_ != MappedFile::kBank) ProposeStatus(some_lack_payment_time);
    if (file_ == MappedFile::kRecords) ProposeFilter(channel);
    std::ranges::stable_sort(proposal_.settings, {}, [](const auto& s) { return s.key.substr(0, s.key.find('.')); });
    return std::move(proposal_);
  }

 private:
  void Set(std::string key, std::string value) { proposal_.settings.push_back({std::move(key), std::move(value)}); }
  void Ask(std::string key, std::string question, std::string for_preview = {}) {
    proposal_.settings.push_back({std::move(key), R"("?")", std::move(question), std::move(for_preview)});
  }
  void Note(std::string note) { proposal_.notes.push_back(std::move(note)); }
  Profile Map(std::string_view field, Profile column) {
    if (column != nullptr) Set(fmt::format("columns.{}", field), TomlText(column->name()));
    return column;
  }
  bool IsFull(Profile column) const { return column != nullptr && column->filled() == table_.rows; }

  std::vector<Profile> Free(const Fits& fits) const {
    std::vector<Profile> free;
    for (const ColumnProfile& column : table_.columns) {
      if (!column.name().empty() && !taken_.contains(&column) && fits(column)) free.push_back(&column);
    }
    return free;
  }

  // The free column whose name suits the role best, among those whose values do.
  Profile Take(ColumnRole role, const Fits& fits = AnyValues) {
    auto named = Free([&](const ColumnProfile& column) { return RankOf(column.name(), role) && fits(column); });
    if (named.empty()) return nullptr;
    std::ranges::stable_sort(named, {},
                             [&](Profile c) { return std::pair(c->filled() == 0, RankOf(c->name(), role)); });
    const bool matters = role == kAmount || role == kOrder || role == kTransaction || role == kStatus;
    if (matters && named.size() > 1)
      Note(fmt::format("{} was chosen over {}", Quoted(named.front()->name()), NamesOf(std::span(named).subspan(1))));
    return *taken_.insert(named.front()).first;
  }

  // For a field that no name gives away.
  Profile TakeOnly(const Fits& fits) {
    const auto fitting = Free(fits);
    if (fitting.size() != 1) return nullptr;
    Note(fmt::format("{} was chosen by its values alone", Quoted(fitting.front()->name())));
    return *taken_.insert(fitting.front()).first;
  }

  static std::string NamesOf(std::span<const Profile> columns) { return Listed(Pluck(columns, &ColumnProfile::name)); }
  std::string Among(const Fits& fits) const {
    const auto fitting = Free(fits);
    return fitting.empty() ? "" : " It could be " + NamesOf(fitting);
  }

  // Returns whether the file is one of refunds.
  bool ProposeReferences() {
    const Profile refund = Take(kRefundNumber, [](const ColumnProfile& column) { return column.filled() > 0; });
    const Profile order = Take(kOrder);
    if (refund != nullptr && order != nullptr && !IsFull(refund)) {
      Set("columns.merchant_ref", TomlList(std::array{refund->name(), order->name()}));
    } else {
      Map("merchant_ref", refund != nullptr ? refund : order);
    }
    if (IsFull(refund)) Map("order_ref", order);
    const Profile transaction = Map("channel_ref", Take(kTransaction));
    if (file_ == MappedFile::kBank) return false;
    const Fits holds_ids = [](const ColumnProfile& column) { return column.is_unique() && !HoldsTimes(column); };
    if (refund == nullptr && order == nullptr && transaction == nullptr)
      Ask("columns.merchant_ref", "Which column has the order number that the channel also knows?" + Among(holds_ids));
    Map("account", Take(kAccount));
    if (file_ == MappedFile::kRecords) ProposeId({refund, order, transaction}, holds_ids);
    return IsFull(refund);
  }

  void ProposeId(std::initializer_list<Profile> references, const Fits& holds_ids) {
    if (Map("payment_id", Take(kId, [this](const ColumnProfile& column) { return IsFull(&column); })) != nullptr)
      return;
    const auto* unique = std::ranges::find_if(references, [this](Profile c) { return IsFull(c) && c->is_unique(); });
    if (unique == references.end())
      return Ask("columns.payment_id",
                 "Which column has an id for each payment, attempt or refund?" + Among(holds_ids));
    Map("payment_id", *unique);
    Note(fmt::format("no column is an id, so {} stands for one: two rows that share it are one record",
                     Quoted((*unique)->name())));
  }

  void ProposeMoney(bool all_are_refunds) {
    std::vector<Profile> money = {Take(kDebit, HoldsAmounts), Take(kCredit, HoldsAmounts)};
    const bool two_sided = money[0] != nullptr && money[1] != nullptr;
    if (two_sided) {
      Map("debit", money[0]);
      Map("credit", money[1]);
    } else {
      const Fits has_decimals = [](const ColumnProfile& c) {
        return HoldsAmounts(c) && !c.amounts().decimal_marks.empty();
      };
      const Profile named = Take(kAmount, HoldsAmounts);
      money = {Map("amount", named != nullptr ? named : TakeOnly(has_decimals))};
      if (money[0] == nullptr) {
        money.clear();
        Ask("columns.amount", "Which column has what the customer paid?" + Among(HoldsAmounts));
      }
    }
    const bool is_signed = !two_sided && !money.empty() && money[0]->amounts().negative;
    if (is_signed) Set("signed_amounts", "true");
    if (file_ != MappedFile::kBank) ProposeKind(all_are_refunds, two_sided || is_signed);
    if (const Profile fee = Map("fee", Take(kFee, HoldsAmounts))) {
      if (fee->amounts().negative && !fee->amounts().positive) Set("negative_fees", "true");
      money.push_back(fee);
    }
    if (!money.empty()) ProposeUnits(money);
    ProposeCurrency(money);
  }

  void ProposeKind(bool all_are_refunds, bool has_direction) {
    const Fits names_a_kind = [](const ColumnProfile& column) {
      return std::ranges::any_of(column.words(), [](const std::string& word) { return KindMeantBy(word).has_value(); });
    };
    if (const Profile kind = Map("kind", Take(kKind, names_a_kind)))
      return ProposeWords("kinds", *kind, KindMeantBy, "PAYMENT");
    if (has_direction) return Note("money in is a payment, and money out a refund");
    Set("constants.kind", all_are_refunds ? R"("REFUND")" : R"("PAYMENT")");
    if (const Profile other = Take(kKind, [](const ColumnProfile& column) { return column.words().size() > 1; }))
      Note(fmt::format("every row is taken as of one kind, though {} has {}", Quoted(other->name()),
                       Listed(other->words())));
  }

  template <class Enum>
  void ProposeWords(std::string_view table, const ColumnProfile& column,
                    std::optional<Enum> (*meant_by)(std::string_view), std::string_view for_preview) {
    // In some shops an order is "processing" once it is paid, and "completed" once it is shipped.
    const bool is_shop =
        std::ranges::any_of(column.words(), [](const auto& word) { return Plain(word).ends_with("completed"); });
    std::set<std::string> seen;
    for (const std::string& word : column.words()) {
      const std::string key = fmt::format("{}.{}", table, TomlText(word));
      const auto meaning = meant_by(word);
      if (!seen.insert(absl::AsciiStrToLower(word)).second) continue;
      if (!meaning || (is_shop && Plain(word).ends_with("processing"))) {
        Ask(key, fmt::format("What does {} mean? One of {}", Quoted(word), ListNames<Enum>()), TomlText(for_preview));
      } else if (!SameIgnoringCase(word, Name(*meaning))) {
        Set(key, TomlText(Name(*meaning)));
      }
    }
  }

  void ProposeUnits(const std::vector<Profile>& money) {
    static const RE2 kMinor(R"((?i)cents|minor|(^|[^a-z])fen($|[^a-z])|[(（]分)");
    std::set<char> marks;
    for (const Profile column : money)
      marks.insert(column->amounts().decimal_marks.begin(), column->amounts().decimal_marks.end());
    const bool ambiguous = std::ranges::any_of(money, [](Profile column) { return column->amounts().ambiguous; });
    if (marks.size() == 1) {
      Set("decimal_mark", TomlText(std::string(1, *marks.begin())));
    } else if (ambiguous || !marks.empty()) {
      Ask("decimal_mark", R"(Is the decimal mark "." or ","? The amounts read both ways)", R"(".")");
    } else if (RE2::PartialMatch(money.front()->name(), kMinor)) {
      Set("units", R"("minor")");
    } else {
      Ask("units", R"(The amounts are whole numbers. Are they "major" units, or "minor" ones such as cents?)");
    }
  }

  void ProposeCurrency(const std::vector<Profile>& money) {
    const Profile named = Take(kCurrency, HoldsCurrencies);
    if (Map("currency", named != nullptr ? named : TakeOnly(HoldsCurrencies)) != nullptr) return;
    static const RE2 kUnit(R"((?:[(（\[ _]|^)([A-Za-z]{3}|元|分|€|£)[)）\]]?$)");
    std::set<std::string> codes;
    for (const Profile column : money) {
      std::set<std::string> signs = column->amounts().signs;
      if (std::string unit; RE2::PartialMatch(column->name(), kUnit, &unit)) signs.insert(absl::AsciiStrToUpper(unit));
      for (const std::string& sign : signs) {
        const std::string code = sign == "€"                    ? "EUR"
                                 : sign == "£"                  ? "GBP"
                                 : sign == "元" || sign == "分" ? "CNY"
                                                                : sign;
        if (Currency::Find(code)) codes.insert(code);
      }
    }
    if (codes.size() == 1) return Set("constants.currency", TomlText(*codes.begin()));
    Ask("constants.currency", "No column has the currency. Give its code, such as EUR", R"("EUR")");
  }

  // Returns whether some rows have no time of payment.
  bool ProposeTime() {
    const Profile paid = Take(kPaidAt, HoldsTimes);
    const Profile updated = Take(kUpdatedAt, [this](const ColumnProfile& c) { return HoldsTimes(c) && IsFull(&c); });
    std::vector<Profile> times = {
        paid, IsFull(paid) && file_ != MappedFile::kRecords ? nullptr : Take(kCreatedAt, HoldsTimes)};
    std::erase(times, nullptr);
    if (const Profile only = times.empty() ? TakeOnly(HoldsTimes) : nullptr) times.push_back(only);
    if (times.empty()) {
      Ask("columns.time", "Which column says when it was paid?" + Among(HoldsTimes));
      return false;
    }
    const Profile clock = Take(kClock, [](const ColumnProfile& c) { return c.filled() > 0 && c.times().all_clocks; });
    Set(clock != nullptr ? "columns.date" : "columns.time",
        times.size() == 1 ? TomlText(times[0]->name()) : TomlList(Pluck(times, &ColumnProfile::name)));
    Map("time", clock);
    if (file_ == MappedFile::kRecords) {
      const Profile counted = Take(kVersion, HoldsAmounts);
      Map("version", counted != nullptr ? counted : updated);
    }
    ProposeTimeFormat(times);
    ProposeZone(*times.front());
    return paid != nullptr && !IsFull(paid);
  }

  void ProposeTimeFormat(const std::vector<Profile>& columns) {
    const auto any = [&](bool ColumnProfile::Times::* fact) {
      return std::ranges::any_of(columns, [&](Profile column) { return column->times().*fact; });
    };
    const bool day_first = any(&ColumnProfile::Times::day_first);
    const bool month_first = any(&ColumnProfile::Times::month_first);
    if (const auto& digits = columns.front()->times().epoch_digits; !digits.empty()) {
      constexpr auto kUnits = Names("epoch_seconds", "epoch_millis", "epoch_micros");
      Set("time_format", TomlText(kUnits.at((*digits.begin() - 10) / 3)));
    } else if (day_first != month_first) {
      Set("time_format", day_first ? R"("dmy")" : R"("mdy")");
    } else if (any(&ColumnProfile::Times::ambiguous)) {
      Ask("time_format", R"(Is the day first, "dmy", or the month, "mdy"? The dates read both ways)", R"("dmy")");
    }
  }

  void ProposeZone(const ColumnProfile& time) {
    if (!time.times().without_offset || Map("timezone", Take(kZone, HoldsWords)) != nullptr) return;
    const std::string name = Plain(time.name());
    if (name.ends_with("utc") || name.ends_with("gmt")) return Set("timezone", R"("UTC")");
    Note(
        R"(the times have no offset, so they are read in the channel's zone; if they are in another, add timezone = "UTC" or the like)");
  }

  void ProposeStatus(bool some_lack_payment_time) {
    if (const Profile status = Map("status", Take(kStatus, HoldsWords))) {
      ProposeWords("statuses", *status, StatusMeantBy, "INIT");
      const auto is_refunded = [](const std::string& word) {
        return Contains(Plain(word), "refunded") || word.ends_with("退款");
      };
      if (std::ranges::any_of(status->words(), is_refunded))
        Note("a refunded order counts as paid; its refund needs a row of its own, which may come in a further export");
    } else if (some_lack_payment_time) {
      Ask("columns.status",
          "Some rows have no time of payment. Which column says whether a row is paid?" + Among(HoldsWords));
    } else {
      Set("constants.status", R"("SUCCESS")");
      Note("no column has a status, so every row counts as paid");
    }
  }

  void ProposeFilter(std::string_view channel) {
    const Profile column = Take(kChannel, [](const ColumnProfile& c) { return c.words().size() > 1; });
    if (column == nullptr) return;
    std::vector<std::string> ours;
    std::vector<std::string> others;
    for (const std::string& word : column->words()) (NamesChannel(word, channel) ? ours : others).push_back(word);
    const std::string key = "filter." + TomlText(column->name());
    if (ours.empty())
      return Ask(key, fmt::format("Which of {} are this channel's? List them, or delete this line if all are",
                                  Listed(others)));
    Set(key, TomlList(ours));
    if (!others.empty()) Note("the filter leaves out " + Listed(others));
  }

  const TableProfile& table_;
  const MappedFile file_;
  std::set<Profile> taken_;
  MappingProposal proposal_;
};

}  // namespace

MappingProposal ProposeMapping(const TableProfile& table, MappedFile file, std::string_view channel) {
  return Proposer(table, file).Run(channel);
}

std::string TomlText(std::string_view text) {
  if (!IsUtf8(text)) Refuse("{} is not UTF-8; give the file's encoding, such as GBK or windows-1252", Quoted(text));
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += absl::ascii_iscntrl(c) ? fmt::format("\\u{:04X}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace reckon::statements
