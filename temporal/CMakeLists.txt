target_link_libraries(temporal_proto PUBLIC temporal_history_proto)

reckon_folder(temporal USES protobuf::libprotobuf Threads::Threads
  PRIVATE temporal_proto grpc absl::synchronization absl::time
          fmt::fmt spdlog::spdlog nlohmann_json::nlohmann_json)
# The time goes into waiting for the server, so optimising would only slow the build.
target_compile_options(temporal PRIVATE -O0)
