reckon_test_program(USES temporal temporal_proto system_adapter PkgConfig::GRPC absl::synchronization absl::time)
