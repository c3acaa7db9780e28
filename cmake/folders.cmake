# Each folder is a library that sees only its own headers and those of what it USES,
# so a dependency in the wrong direction fails to compile.
function(reckon_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${name}/*.cc")
  add_library(${name} STATIC ${sources})
  reckon_expose_headers(${name} ${name})
  target_link_libraries(${name} PUBLIC ${folder_USES} PRIVATE ${folder_PRIVATE} reckon_warnings)
endfunction()

function(reckon_expose_headers target folder)
  set(root "${PROJECT_BINARY_DIR}/include/${target}")
  get_filename_component(parent "${root}/${folder}" DIRECTORY)
  file(MAKE_DIRECTORY "${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "${root}")
endfunction()

# Of several copies of a template the linker keeps the first, so these optimised libraries go before all else.
function(reckon_link_first program)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
  target_link_options(${program} PRIVATE -Wl,--whole-archive ${files} -Wl,--no-whole-archive)
endfunction()

# One GoogleTest program from the sources in the current folder. QUICK marks those that need no server.
function(reckon_test_program)
  cmake_parse_arguments(PARSE_ARGV 0 test "QUICK" "" "USES")
  get_filename_component(name "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  file(GLOB sources CONFIGURE_DEPENDS "*.cc")
  add_executable(${name}_test ${sources})
  reckon_expose_headers(${name}_test tests/${name})
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE ${test_USES} GTest::gmock_main reckon_warnings)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  if(test_QUICK)
    set_tests_properties(${name} PROPERTIES LABELS quick)
  endif()
endfunction()
