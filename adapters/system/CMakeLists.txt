reckon_adapter(PRIVATE fmt::fmt absl::strings absl::cleanup)
