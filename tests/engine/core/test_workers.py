from threading import Event

from engine.core.workers import Lane, Workers


def test_a_long_run_lets_a_waiting_draft_go_first():
    workers, order, begun, queued, ended = Workers(), [], Event(), Event(), Event()

    def long_run():
        begun.set()
        queued.wait(30)
        order.append(workers.give_way())

    workers.submit(Lane.BACKLOG, long_run)
    begun.wait(30)
    workers.submit(Lane.BACKLOG, lambda: (order.append("backlog"), ended.set()))
    workers.submit(Lane.MODEL, lambda: order.append("draft"))
    queued.set()
    ended.wait(30)
    workers.close()
    assert order == ["draft", True, "backlog"]
