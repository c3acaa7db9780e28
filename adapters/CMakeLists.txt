# Each subfolder is a library of its own (adapters/mysql gives mysql_adapter), so tests link only what they need.
function(reckon_adapter)
  cmake_parse_arguments(PARSE_ARGV 0 adapter "" "" "USES;PRIVATE")
  get_filename_component(name "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
  add_library(${name}_adapter STATIC ${sources})
  reckon_expose_headers(${name}_adapter adapters/${name})
  target_link_libraries(${name}_adapter PUBLIC domain ${adapter_USES}
    PRIVATE ${adapter_PRIVATE} spdlog::spdlog reckon_warnings)
  target_link_libraries(adapters INTERFACE ${name}_adapter)
endfunction()

add_library(adapters INTERFACE)
file(GLOB lists CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(list ${lists})
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
