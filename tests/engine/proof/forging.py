"""What someone who holds the database and every key in it could do."""

from audit import bag, contents, log, merkle
from audit.note import Checkpoint
from audit.record import GENESIS, line_hash
from tests.support.bundles import export_bundle


def export(office, folder, **scope):
    return export_bundle(office.workspace, office.admin, folder, **scope).path


def lines_of(bundle):
    return (bundle / contents.LOG).read_bytes().split(b"\n")[:-1]


def put_lines(bundle, lines):
    (bundle / contents.LOG).write_bytes(b"".join(line + b"\n" for line in lines))


def reseal(office, bundle, *, checkpoint=False):
    checkpoints = office.workspace.checkpoints
    if checkpoint:
        tree = merkle.Frontier()
        for line in lines_of(bundle):
            tree.add(merkle.leaf_hash(line))
        note = Checkpoint(checkpoints.origin, tree.size, tree.root()).signed(checkpoints.keys.current())
        (bundle / contents.CHECKPOINT).write_bytes(note)
    bag.seal(bundle, {}, checkpoints.keys.current())


def rewritten(office, lines, seq, *, resign=True):
    """One record changed, and all of them hashed and signed again."""
    people, prev = {each.name: each for each in (office.admin, office.drafter, office.approver)}, GENESIS
    for line in lines:
        record = log.parse(0, line)
        record = record.model_copy(update={"prev": prev} | ({"verdict": "forged"} if record.seq == seq else {}))
        if record.signature and resign:
            record = record.model_copy(update={"signature": people[record.actor].sign(record.signed_bytes()).hex()})
        prev = line_hash(record.line())
        yield record.line()


def replace_log(workspace, lines):
    lines = list(lines)
    with workspace.store.transaction() as db:
        db.execute("DROP TRIGGER audit_log_no_delete")
        db.execute("DELETE FROM audit_log")
        db.conn.executemany("INSERT INTO audit_log (seq, line) VALUES (?, ?)", enumerate(map(bytes.decode, lines), 1))
