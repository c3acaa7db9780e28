reckon_folder(operations USES adapters workflows)
# These only wait for servers.
set_source_files_properties(doctor.cc prune.cc PROPERTIES COMPILE_OPTIONS -O0)
