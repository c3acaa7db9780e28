# Each subfolder is a library of its own (adapters/mysql gives mysql_adapter), so tests link only what they need.
function(reckon_adapter)
  cmake_parse_arguments(PARSE_ARGV 0 adapter "" "" "USES;PRIVATE")
  get_filename_component(name "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
  add_library(${name}_adapter STATIC ${sources})
  reckon_expose_headers(${name}_adapter adapters/${name})
  target_link_libraries(${name}_adapter PUBLIC domain ${adapter_USES}
    PRIVATE ${adapter_PRIVATE} spdlog::spdlog reckon_warnings)
  if(NOT name MATCHES "^(mysql|postgres)$")
    target_link_libraries(adapters INTERFACE ${name}_adapter)
  endif()
endfunction()

# Of the database drivers, only the store sees more than how a server is named.
set(settings_root "${PROJECT_BINARY_DIR}/include/mysql_settings")
foreach(driver mysql postgres)
  file(MAKE_DIRECTORY "${settings_root}/adapters/${driver}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${driver}/settings.h" "${settings_root}/adapters/${driver}/settings.h" SYMBOLIC)
endforeach()
add_library(mysql_settings INTERFACE)
target_include_directories(mysql_settings INTERFACE "${settings_root}")

add_library(adapters INTERFACE)
file(GLOB lists CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(list ${lists})
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
