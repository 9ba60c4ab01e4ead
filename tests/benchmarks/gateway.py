"""The gateway's speed with and without its saved states, its peak memory, and whether saving changes any logit.

Run: python -m tests.benchmarks.gateway [MODEL]
"""

import resource
import sys
import time
from dataclasses import replace

from models.cache import ModelCache
from models.catalogue import DEFAULT_DRAFT
from models.gateway import Gateway, Request
from models.runtime import Runtime

REQUEST = Request(
    system="You help a bank's staff to answer customers. Choose an opening, and say whether a manager is needed. " * 6,
    context="A deposit for six months pays the published rate, and interest is added at the end of the term. " * 6,
    user="Hello, this is [PERSON_1]. What's your deposit rate? I was promised more, and my lawyer will hear of this.",
    schema={
        "type": "object",
        "properties": {"opening": {"enum": ["thanks", "apology", "none"]}, "escalate": {"type": "boolean"}},
        "required": ["opening", "escalate"],
    },
)


def main():
    seen, logits = [], Runtime.logits
    Runtime.logits = lambda self: (seen.append(logits(self).tobytes()), logits(self))[1]
    gateway = Gateway(ModelCache(), sys.argv[1] if sys.argv[1:] else DEFAULT_DRAFT)

    def run(request):
        seen.clear()
        started = time.perf_counter()
        gateway.generate(request)
        return time.perf_counter() - started, list(seen)

    started = time.perf_counter()
    gateway.load()
    print(f"{gateway.spec.name}: checked and loaded in {time.perf_counter() - started:.1f} s")
    print("tokens in prefix, context, message:", [len(part) for part in gateway._decoder.segments(REQUEST)])
    cold, expected = run(REQUEST)
    results = {"nothing saved": (cold, expected), "prefix and context held": run(REQUEST)}
    run(replace(REQUEST, system="Be brief.", context=""))
    results["prefix and context restored"] = run(REQUEST)
    for number in range(4):  # enough to fill the saved states, for the peak memory, and to evict the first context
        run(replace(REQUEST, context=f"{number}. {REQUEST.context * 3}"))
    results["prefix held, context new"] = run(REQUEST)
    for name, (seconds, found) in results.items():
        print(f"{name:28} {seconds:5.2f} s  {seconds / cold:4.2f} of cold  same logits: {found == expected}")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")
    return any(found != expected for _, found in results.values())


if __name__ == "__main__":
    sys.exit(main())
