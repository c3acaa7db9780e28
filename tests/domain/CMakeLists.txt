reckon_test_program(QUICK USES domain)
reckon_link_first(domain_test domain)
