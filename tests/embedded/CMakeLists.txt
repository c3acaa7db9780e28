reckon_test_program(USES embedded_adapter system_adapter absl::strings)

add_executable(lease_holder holder/main.cc)
target_link_libraries(lease_holder PRIVATE embedded_adapter system_adapter reckon_warnings)
add_dependencies(embedded_test lease_holder)
