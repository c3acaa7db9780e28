reckon_folder(activities USES adapters workflows PRIVATE spdlog::spdlog)
