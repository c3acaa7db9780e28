#include "statements/xml.h"

#include <expat.h>

#include <array>
#include <exception>
#include <memory>
#include <string>

namespace reckon::statements {
namespace {

constexpr size_t kChunkBytes = size_t{64} * 1024;

// Names are so short that one loop is faster than strlen and rfind.
std::string_view LocalName(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, end};
}

class XmlReader {
 public:
  XmlReader(const char* encoding, XmlHandler& handler, Position& position)
      : parser_(XML_ParserCreate(encoding), XML_ParserFree), handler_(handler), position_(position) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), Call<&XmlReader::Open>, Call<&XmlReader::Close>);
    XML_SetCharacterDataHandler(parser_.get(), Call<&XmlReader::AddText>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), Call<&XmlReader::RefuseDoctype>);
  }

  // False at the end of the document.
  bool ReadChunk(Decoder& text, std::span<char> chunk) {
    const size_t size = ReadFully(text, chunk);
    Parse({chunk.data(), size}, false);
    bytes_since_tag_ += size;
    if (bytes_since_tag_ > kMaxLineBytes) Refuse("a tag or text is longer than the limit of {} bytes", kMaxLineBytes);
    if (size == chunk.size()) return true;
    text.RefuseIfStuck();
    Parse({}, true);
    return false;
  }

 private:
  // Exceptions must not pass through Expat, which is C.
  template <auto Method, class... Args>
  static void Call(void* user_data, Args... args) {
    auto& self = *static_cast<XmlReader*>(user_data);
    if (self.failure_) return;
    try {
      (self.*Method)(args...);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  void Parse(std::string_view bytes, bool last) {
    const auto status = XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), last ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    NoteLine();
    if (status == XML_STATUS_OK) return;
    if (last && !path_.empty()) Refuse("the file is cut: it ends within {}", Quoted(path_));
    const auto error = XML_GetErrorCode(parser_.get());
    const bool of_encoding = error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INVALID_TOKEN;
    Refuse("bad XML: {}{}", XML_ErrorString(error), of_encoding ? "; if the text is not UTF-8, set encoding" : "");
  }

  void NoteLine() { position_.line = static_cast<uint32_t>(XML_GetCurrentLineNumber(parser_.get())); }

  void Open(const char* name, const char** attributes) {
    NoteLine();
    if (++depth_ > kMaxXmlDepth) Refuse("the XML is nested deeper than the limit of {}", kMaxXmlDepth);
    path_.push_back('/');
    path_.append(LocalName(name));
    text_.clear();
    bytes_since_tag_ = 0;
    handler_.Open(path_, XmlAttributes(attributes));
  }

  void Close(const char* /*name*/) {
    handler_.Close(path_, text_);
    --depth_;
    path_.resize(path_.rfind('/'));
    text_.clear();
    bytes_since_tag_ = 0;
  }

  void AddText(const char* text, int size) { text_.append(text, static_cast<size_t>(size)); }

  void RefuseDoctype(const char* /*name*/, const char* /*system_id*/, const char* /*public_id*/, int /*has_subset*/) {
    NoteLine();
    Refuse("a DOCTYPE is not allowed");
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  XmlHandler& handler_;
  Position& position_;
  std::string path_;
  std::string text_;
  size_t depth_ = 0;
  size_t bytes_since_tag_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::string_view XmlAttributes::Get(std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (LocalName(pair[0]) == name) return pair[1];
  }
  return {};
}

void ReadXml(ByteSource& bytes, std::string_view encoding, XmlHandler& handler, Position& position) {
  Decoder text(bytes, encoding.empty() ? "UTF-8" : encoding);
  XmlReader reader(encoding.empty() ? nullptr : "UTF-8", handler, position);
  std::string chunk(kChunkBytes, '\0');
  while (reader.ReadChunk(text, chunk)) {
  }
}

struct XmlSteps::State {
  State(ByteSource& bytes, XmlHandler& handler, Position& position)
      : text(bytes, "UTF-8"), reader(nullptr, handler, position) {}

  Decoder text;
  XmlReader reader;
  // Small, because a few bytes of a sheet can stand for a long shared text.
  std::array<char, 4096> chunk{};
};

XmlSteps::XmlSteps(ByteSource& bytes, XmlHandler& handler, Position& position)
    : state_(std::make_unique<State>(bytes, handler, position)) {}

XmlSteps::~XmlSteps() = default;

bool XmlSteps::ReadMore() { return state_->reader.ReadChunk(state_->text, state_->chunk); }

}  // namespace reckon::statements
