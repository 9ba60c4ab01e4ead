"""Detection time for a 500-character message, and its growth up to the size limit.

Run: python -m tests.benchmarks.detection [LARGEST_SIZE]
"""

import statistics
import sys
import time

from engine.language.personal_data import Detector
from engine.language.personal_data.secrets import drop_secrets
from engine.language.personal_data.tokens import redact
from models.cache import ModelCache
from models.tagger import Tagger

ENGLISH = (
    "Hello, this is Daniel Okafor. I moved to 14 Mill Lane, Leeds LS1 4AB last month and my new card has not come. "
    "Could you check whether it went to the old address, and call me on 07700 900123 after 17:30? "
)
# ENGLISH repeats its name and address every 200 characters. Most letters give them once.
LETTER = (
    "Hello, this is Daniel Okafor. I ordered a new card three weeks ago and it has still not come. I moved to 14 Mill "
    "Lane, Leeds LS1 4AB last month, so it may have gone to the old address. Could you check where it was sent? If it "
    "is lost, please cancel it and send another. I would also like to know whether there is a fee for that, and how "
    "long it takes, because I am going abroad soon. You can call me on 07700 900123 after 17:30. Thank you very much "
    "for your help, and sorry to trouble you again. "
)
RUSSIAN = (
    "Здравствуйте, это Марина Ершова. Я переехала на ул. Садовая, д. 5, кв. 12, а новая карта так и не пришла. "
    "Проверьте, пожалуйста, куда её отправили, и позвоните мне на 8 900 555-01-11 после 17:30. "
)
BASELINE_SIZE = 5_000


def sized(text, size):
    return (text * (size // len(text) + 1))[:size]


def seconds(work, text, repeats):
    """Medians by the clock and of CPU time. Only the second means much on a busy machine."""
    clock, cpu = [], []
    for _ in range(repeats):
        started, used = time.perf_counter(), time.process_time()
        work(text)
        clock.append(time.perf_counter() - started)
        cpu.append(time.process_time() - used)
    return statistics.median(clock), statistics.median(cpu)


def report(what, times, note=""):
    print(f"{what}: {times[0] * 1000:.0f} ms, {times[1] * 1000:.0f} ms of CPU{note}", flush=True)


def main(largest=100_000):
    cache = ModelCache()
    detector, tagger = Detector(cache), Tagger(cache)
    report("load", seconds(lambda _: detector.load(), "", 1))
    tagger.load()

    def hide(text):
        text = drop_secrets(text)
        return redact(text, detector.find(text))

    baseline = seconds(tagger.tag, sized(ENGLISH, 500), 7)
    report("English name model alone, 500 characters", baseline)
    samples = {"English": ENGLISH, "Russian": RUSSIAN}
    for name, text in {"English letter": LETTER, **samples}.items():
        short = seconds(hide, sized(text, 500), 7)
        report(f"{name}, 500 characters", short, f", {short[1] / baseline[1]:.2f} times the name model alone")
    for name, text in samples.items():
        medium, long = seconds(hide, sized(text, BASELINE_SIZE), 1), seconds(hide, sized(text, largest), 1)
        growth = (long[1] / largest) / (medium[1] / BASELINE_SIZE)
        report(f"{name}, {largest} characters", long, f", {growth:.2f} times the cost a character at {BASELINE_SIZE}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
