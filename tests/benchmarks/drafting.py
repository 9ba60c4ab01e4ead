"""Time and memory of ordinary drafts on the default model, against the first message on a cold start."""

import resource
import statistics
import tempfile
import time
from pathlib import Path

from engine.demo import STORIES, WAITING
from engine.replies.data import Message
from engine.runtime import Runtime
from engine.workspace import Workspace

MESSAGES = {
    "en": [
        "Hi, how much does it cost to send money to another bank? Thanks, Mark Ellis",
        "My card snapped in half. How do I get a new one?",
        "What rate would I pay on a personal loan over two years?",
    ],
    "ru": [
        "Добрый день! Какая комиссия за перевод в другой банк? Спасибо, Марк Елисеев",
        "Карта сломалась пополам. Как получить новую?",
        "Под какой процент можно взять кредит на два года?",
    ],
}


def main():
    runtime = Runtime()
    for language, texts in MESSAGES.items():
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            workspace, _ = Workspace.create(
                Path(folder), "admin", "benchmark password", sample=f"bank-{language}", runtime=runtime
            )
            replies, user, seconds = workspace.replies, workspace.user, []
            replies.warm_up()
            cold = time.perf_counter() - started
            for text in [STORIES[language], *texts, *(message.text for message in WAITING[language][:3])]:
                started = time.perf_counter()
                view = replies.run(user, replies.receive(user, Message(text=text)).case)
                if view.generated_tokens:
                    seconds.append(time.perf_counter() - started)
            workspace.close()
        median = statistics.median(seconds)
        print(f"{language}: {len(seconds)} drafts, median {median:.2f} s, slowest {max(seconds):.2f} s", end="")
        print(f", {median / cold:.2f} of the {cold:.1f} s start")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")


if __name__ == "__main__":
    main()
