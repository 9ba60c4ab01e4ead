"""Detection time for a 500-character message, and its growth up to the size limit.

Run: python -m tests.benchmarks.detection [LARGEST_SIZE]
"""

import statistics
import sys
import time

from engine.privacy.detection import Detector
from engine.privacy.secrets import drop_secrets
from engine.privacy.tokens import redact
from models.cache import ModelCache
from models.tagger import Tagger

ENGLISH = (
    "Hello, this is Daniel Okafor. I moved to 14 Mill Lane, Leeds LS1 4AB last month and my new card has not come. "
    "Could you check whether it went to the old address, and call me on 07700 900123 after 17:30? "
)
RUSSIAN = (
    "Здравствуйте, это Марина Ершова. Я переехала на ул. Садовая, д. 5, кв. 12, а новая карта так и не пришла. "
    "Проверьте, пожалуйста, куда её отправили, и позвоните мне на 8 900 555-01-11 после 17:30. "
)
BASELINE_SIZE = 5_000


def sized(text, size):
    return (text * (size // len(text) + 1))[:size]


def seconds(work, text, repeats):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work(text)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def main(largest=100_000):
    cache = ModelCache()
    detector, tagger = Detector(cache), Tagger(cache)
    print(f"load: {seconds(lambda _: detector.load(), '', 1):.1f} s")
    tagger.load()

    def hide(text):
        text = drop_secrets(text)
        return redact(text, detector.find(text))

    baseline = seconds(tagger.tag, sized(ENGLISH, 500), 9)
    print(f"English name model alone, 500 characters: {baseline * 1000:.0f} ms")
    for language, text in (("English", ENGLISH), ("Russian", RUSSIAN)):
        short = seconds(hide, sized(text, 500), 9)
        print(f"{language}, 500 characters: {short * 1000:.0f} ms, {short / baseline:.2f} times the name model alone")
        medium, long = seconds(hide, sized(text, BASELINE_SIZE), 3), seconds(hide, sized(text, largest), 1)
        growth = (long / largest) / (medium / BASELINE_SIZE)
        print(f"{language}, {largest} characters: {long:.1f} s, {growth:.2f} times the cost a character at 5000")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
