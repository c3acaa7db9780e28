# Not reckon_test_program, because this program runs under a script that starts the brokers for it.
file(GLOB sources CONFIGURE_DEPENDS "*.cc")
add_executable(brokers_test ${sources})
reckon_expose_headers(brokers_test tests/brokers)
target_compile_options(brokers_test PRIVATE -O0)
target_link_libraries(brokers_test PRIVATE kafka_adapter rocketmq_adapter rocketmq_proto system_adapter fmt::fmt
  GTest::gmock_main reckon_warnings)
add_test(NAME brokers WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND "${PROJECT_SOURCE_DIR}/tests/system/private_network.sh"
    python3 tests/brokers/with_brokers.py $<TARGET_FILE:brokers_test>)
set_tests_properties(brokers PROPERTIES TIMEOUT 600)
