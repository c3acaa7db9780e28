find_library(MYSQL_CONNECTOR mysqlcppconn REQUIRED)
reckon_adapter(PRIVATE system_adapter ${MYSQL_CONNECTOR})
