file(GLOB definitions CONFIGURE_DEPENDS "*.proto")
set(generated "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")

# One library for each file (temporal.proto gives temporal_proto), included as "proto/temporal.pb.h".
foreach(definition ${definitions})
  get_filename_component(name "${definition}" NAME_WE)
  add_custom_command(
    OUTPUT "${generated}/proto/${name}.pb.cc" "${generated}/proto/${name}.pb.h"
    COMMAND protobuf::protoc -I "${PROJECT_SOURCE_DIR}" --cpp_out "${generated}" "${definition}"
    DEPENDS "${definition}")
  add_library(${name}_proto STATIC "${generated}/proto/${name}.pb.cc")
  target_compile_options(${name}_proto PRIVATE -O0)
  target_include_directories(${name}_proto SYSTEM PUBLIC "${generated}")
  target_link_libraries(${name}_proto PUBLIC protobuf::libprotobuf)
endforeach()
