reckon_adapter(USES nlohmann_json::nlohmann_json)
