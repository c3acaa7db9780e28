from chaos import campaign


def test_a_short_fault_campaign_breaks_no_promise(tmp_path):
    faults = campaign(tmp_path, seed=1, broker_names=["kafka"], size=1, calls_to_fail=12)
    assert faults.total() > 12
