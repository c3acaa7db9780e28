reckon_test_program(USES transfer_adapter fmt::fmt)
