import random
from contextlib import closing
from datetime import UTC, datetime
from itertools import product

from audit import log
from audit.record import GENESIS, Record, timestamp
from engine.store import Store


def day(number):
    return number and datetime(2026, 3, number, tzinfo=UTC)


def test_every_mix_of_filters_agrees_with_reading_it_all_though_the_clock_went_back(tmp_path):
    pick = random.Random(5).choice
    fixed = {"prev": GENESIS, "tenant": "t", "verdict": "done"}
    records = [
        Record(
            seq=seq, actor=pick("ab"), step=pick("xy"), case=pick("12"), time=timestamp(day(pick(range(1, 6)))), **fixed
        )
        for seq in range(1, 81)
    ]
    with closing(Store.create(tmp_path, bytes(32))) as store:
        with store.transaction() as db:
            for record in records:
                log.append(db, record)
        mixes = product([None, "1"], [None, "a"], [None, "x"], [None, 2, 9], [None, 4], [None, 40], [None, 3])
        for case, actor, step, start, end, before, limit in mixes:
            wanted = [
                each
                for each in reversed(records)
                if case in (None, each.case) and actor in (None, each.actor) and step in (None, each.step)
                if (start or 0) <= int(each.time[8:10]) < (end or 99) and each.seq < (before or 99)
            ]
            given = {"case": case, "actor": actor, "step": step, "before": before, "limit": limit}
            assert log.read(store.db, start=day(start), end=day(end), **given) == wanted[:limit]
