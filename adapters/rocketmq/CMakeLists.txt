reckon_adapter(PRIVATE files_adapter http_adapter rocketmq_proto PkgConfig::GRPC fmt::fmt absl::strings absl::time)
