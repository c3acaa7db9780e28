# What `make install` and `make package` put where. Reckon finds Temporal at ../lib/reckon from its own folder.
set(temporal "${PROJECT_SOURCE_DIR}/.tools/temporal")
install(TARGETS reckon DESTINATION bin)
install(PROGRAMS "${temporal}/bin/temporal" DESTINATION lib/reckon)
install(DIRECTORY "${temporal}/licenses/" DESTINATION share/doc/reckon/temporal-licenses)
install(FILES LICENSE DESTINATION share/doc/reckon RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/reckon)
install(DIRECTORY docs DESTINATION share/doc/reckon)
install(FILES infra/systemd/reckon.service DESTINATION lib/systemd/system)

function(reckon_install_completions shell path)
  install(CODE "
    set(file \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${path}\")
    get_filename_component(folder \"\${file}\" DIRECTORY)
    file(MAKE_DIRECTORY \"\${folder}\")
    execute_process(COMMAND \"$<TARGET_FILE:reckon>\" completions ${shell} OUTPUT_FILE \"\${file}\"
      COMMAND_ERROR_IS_FATAL ANY)")
endfunction()
reckon_install_completions(bash share/bash-completion/completions/reckon)
reckon_install_completions(zsh share/zsh/vendor-completions/_reckon)
reckon_install_completions(fish share/fish/vendor_completions.d/reckon.fish)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Reckon project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Daily reconciliation of payment channels' statements with your own records")
set(CPACK_PACKAGE_DESCRIPTION "Runs on an embedded MariaDB and Temporal, or on servers of your own.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION misc)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Python runs the demo's payment service.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, gnupg, mariadb-client-core, mariadb-server-core, python3, tzdata")
include(CPack)
