reckon_folder(workflows USES temporal workflow_proto PRIVATE domain)
target_compile_options(workflows PRIVATE -O0)
