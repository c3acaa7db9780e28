#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "domain/byte_source.h"
#include "statements/lines.h"

namespace reckon::statements {

inline constexpr size_t kMaxXmlDepth = 64;

class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}
  // By local name. Empty if absent.
  std::string_view Get(std::string_view name) const;

 private:
  const char** pairs_;
};

// A path is the local names from the root, as in "/Document/BkToCstmrStmt".
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;
  virtual void Open(std::string_view path, const XmlAttributes& attributes) = 0;
  // `text` is what stood since the last tag.
  virtual void Close(std::string_view path, std::string_view text) = 0;
};

// Streams a document, keeping `position` at the current line. A DOCTYPE is refused, so there are no entities.
// An empty `encoding` means the one that the document declares.
void ReadXml(ByteSource& bytes, std::string_view encoding, XmlHandler& handler, Position& position);

// The same in steps, for a caller that takes the result piece by piece.
class XmlSteps {
 public:
  XmlSteps(ByteSource& bytes, XmlHandler& handler, Position& position);
  ~XmlSteps();

  // Reads a few kilobytes. False once the document has ended, after which it must not be called.
  bool ReadMore();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reckon::statements
