#include "messages/postings.h"

#include <nlohmann/json.hpp>

#include "domain/errors.h"

namespace reckon::books {
namespace {

using Json = nlohmann::json;

std::string OnOneLine(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

// A callback for the parser, which takes each element of `facts.postings` out of the document as soon as it is whole.
class PostingTaker {
 public:
  explicit PostingTaker(std::vector<Posting>& postings) : postings_(postings) {}

  bool operator()(int depth, Json::parse_event_t event, Json& parsed) {
    constexpr int kDepthOfPosting = 3;
    constexpr int kMostDepth = 8;
    // Writing a value out would recurse as deep as the bundle likes.
    if (depth > kMostDepth) throw InputRefused("it is nested too deeply");
    if (event == Json::parse_event_t::key && depth < kDepthOfPosting) {
      if (depth == 1) is_in_facts_ = parsed == "facts";
      is_in_postings_ = is_in_facts_ && depth == 2 && parsed == "postings";
      // Of two members with one name, the last counts.
      if (is_in_postings_) postings_.clear();
    }
    if (!is_in_postings_ || depth != kDepthOfPosting || event != Json::parse_event_t::object_end) return true;
    parsed.get_to(postings_.emplace_back());
    return false;
  }

 private:
  std::vector<Posting>& postings_;
  bool is_in_facts_ = false;
  bool is_in_postings_ = false;
};

}  // namespace

// A member's name is its key in bundles that exist, so renaming one needs a new format version.
void to_json(Json& out, const Posting& posting) {
  out["amount_minor"] = posting.amount_minor;
  out["currency"] = posting.currency.code();
  out["date"] = FormatDate(posting.date);
  out["file_id"] = posting.file_id;
  out["id"] = posting.id;
  out["line"] = posting.line;
  out["reference"] = posting.reference;
  out["text"] = posting.text;
}

void from_json(const Json& in, Posting& posting) {
  in.at("amount_minor").get_to(posting.amount_minor);
  posting.currency = Currency::Of(in.at("currency").get<std::string_view>());
  posting.date = ParseDate(in.at("date").get<std::string_view>()).value();
  in.at("file_id").get_to(posting.file_id);
  in.at("id").get_to(posting.id);
  in.at("line").get_to(posting.line);
  in.at("reference").get_to(posting.reference);
  in.at("text").get_to(posting.text);
}

std::string JsonOf(const Posting& posting) { return OnOneLine(posting); }

std::string TakePostings(std::istream& document, std::vector<Posting>& postings) {
  return OnOneLine(Json::parse(document, PostingTaker(postings)));
}

}  // namespace reckon::books
