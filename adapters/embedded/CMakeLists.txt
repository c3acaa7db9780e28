reckon_adapter(PRIVATE system_adapter fmt::fmt absl::strings Threads::Threads)
