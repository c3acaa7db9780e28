reckon_adapter(USES files_adapter PRIVATE http_adapter statements fmt::fmt)
