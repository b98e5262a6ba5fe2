"""A binding may take over the computing that ops do at the pending limits."""


def test_ops_leave_a_long_chain_to_eval_overdue(tn):
    tn.set("pending_nodes", 4)
    tn.set("ops_compute", 0)
    x = tn.tensor([1, 2])
    before = tn.get_stat(tn.device, "kernel_launches")
    overdue = []
    for _ in range(6):
        x = tn.neg(x)
        overdue.append(tn.is_overdue(x))
    tn.eval_overdue(tn.neg(tn.tensor([1, 2])))
    assert overdue == [0, 0, 0, 0, 1, 1]
    assert tn.get_stat(tn.device, "kernel_launches") == before

    tn.eval_overdue(x)
    assert tn.get_stat(tn.device, "kernel_launches") > before
    assert not tn.is_overdue(x)
    assert tn.download(x).values.tolist() == [1, 2]
