reckon_folder(intake USES spool statements files_adapter config transfer_adapter PRIVATE store spdlog::spdlog)
