reckon_test_program(USES temporal temporal_proto system_adapter grpc absl::synchronization absl::time)
