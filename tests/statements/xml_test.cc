#include "statements/xml.h"

#include <gtest/gtest.h>

#include "statements/record_checks.h"

namespace reckon::statements {
namespace {

// Enough for several stretches, which another thread scans.
constexpr int kRows = 30'000;

// Checks that row N is on line N + 1, and says N twice.
class Rows : public XmlHandler {
 public:
  explicit Rows(const Position& position) : position_(position) {}

  void Open(std::string_view path, const XmlAttributes& attributes) override {
    if (path != "/all/row") return;
    EXPECT_EQ(attributes.Get("n"), std::to_string(++count_));
    EXPECT_EQ(position_.line, count_ + 1);
  }
  void Close(std::string_view path, std::string_view text) override {
    if (path == "/all/row" && text != fmt::format("&{}", count_)) Refuse("a row says {}", text);
  }
  uint32_t count() const { return count_; }

 private:
  const Position& position_;
  uint32_t count_ = 0;
};

// How many rows were read, and the refusal.
std::string ReadRowsThen(std::string_view ending) {
  std::string document = "<x:all>\n";
  for (int row = 1; row <= kRows; ++row) document += fmt::format("<row e=\"\" x:n=\"{0}\">&amp;{0}</row>\n", row);
  document += ending;
  MemorySource bytes(document);
  Position position;
  Rows rows(position);
  try {
    NamingTheLine(position, [&] { ReadXml(bytes, "", rows, position); });
  } catch (const InputRefused& refusal) {
    return fmt::format("{}, {}", rows.count(), refusal.what());
  }
  return std::to_string(rows.count());
}

TEST(Xml, ALongDocumentIsReadInOrderUpToItsFirstFault) {
  EXPECT_EQ(ReadRowsThen("</x:all>"), "30000");
  EXPECT_EQ(ReadRowsThen("<more>"), "30000, line 30002: the file is cut: it ends within \"/all/more\"");
  EXPECT_EQ(ReadRowsThen("\n</other>"), "30000, line 30003: bad XML: mismatched tag");
  EXPECT_EQ(ReadRowsThen("<row n=\"30001\">no</row>\n</other>" + std::string(600'000, ' ')),
            "30001, line 30002: a row says no");
}

}  // namespace
}  // namespace reckon::statements
