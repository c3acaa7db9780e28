reckon_adapter(USES system_adapter)
