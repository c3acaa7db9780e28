reckon_adapter(PRIVATE files_adapter http_adapter rocketmq_proto grpc fmt::fmt absl::strings absl::time)
