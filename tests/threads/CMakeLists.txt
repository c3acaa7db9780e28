reckon_test_program(QUICK USES files_adapter)
