reckon_test_program(QUICK USES simulation)
reckon_link_first(engine_test simulation engine domain)
