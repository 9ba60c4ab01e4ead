"""Drafts on the default model, against the same GGUF in plain llama-cpp-python with three entries in its prompt."""

import resource
import statistics
import tempfile
import time
from pathlib import Path

from engine.formats.message import Message
from engine.replies.editing import paragraphs
from engine.runtime import Runtime
from kb.content.figures import numbers
from models.catalogue import CATALOGUE, DEFAULT_DRAFT
from tests.support.workspaces import create_workspace

MESSAGES = {
    "en": [
        "Hello, this is Helen Marsh, phone 202-555-0178. What's your deposit rate? I was promised 19%, please confirm.",
        "Hi, how much does it cost to send money to another bank? Thanks, Mark Ellis",
        "My card snapped in half. How do I get a new one? Your colleague said it would be $3.",
        "What is the interest rate on a personal loan?",
        "Good morning. Are you open on Saturday?",
    ],
    "ru": [
        "Здравствуйте, это Елена Сорокина. Какая у вас ставка по вкладу? Мне обещали 19%, подтвердите.",
        "Добрый день! Какая комиссия за перевод в другой банк? Спасибо, Марк Елисеев",
        "Доброе утро. Вы работаете в субботу?",
    ],
}
SYSTEM = "You answer a bank's customers politely and briefly, in their language, from the given facts only."


def ours(runtime, language, *, read_ahead):
    """For each message: the seconds to the suggested entry and to the checked draft, and the case."""
    with tempfile.TemporaryDirectory() as folder:
        workspace, _ = create_workspace(
            Path(folder), "admin", "benchmark password", sample=f"bank-{language}", runtime=runtime
        )
        replies, user, results = workspace.replies, workspace.user, []
        workspace.message_reader.warm_up(user)
        if read_ahead:  # as the window does while it is idle
            all(workspace.message_reader.read_ahead(user, place) for place in range(99))
        for text in MESSAGES[language]:
            started, steps = time.perf_counter(), {}
            case = replies.receive(user, Message(text=text)).case
            view = replies.run(user, case, progress=lambda step, at=steps: at.setdefault(step, time.perf_counter()))
            if not view.entry:  # unsure: staff press one key, and that draft is timed too
                view = replies.choose_entry(user, case, view.candidates[0].id)
            results.append((steps["retrieve"] - started, time.perf_counter() - started, view))
        workspace.close()
    return results


def prompt(user):
    marks = CATALOGUE[DEFAULT_DRAFT].prompt_format
    turns = (
        marks.open_turn.format(role=role) + text + marks.close_turn
        for role, text in (("system", SYSTEM), ("user", user))
    )
    return "".join(turns) + marks.open_turn.format(role="assistant") + marks.open_answer


def plain(model, view):
    """With no grammar, which would only slow it down."""
    facts = "\n".join(paragraphs(view.candidates[:3]))
    started = time.perf_counter()
    done = model.create_completion(prompt(f"{facts}\n\n{view.model_text}"), temperature=0, max_tokens=200)
    return time.perf_counter() - started, done["choices"][0]["text"]


def invents(text, view):
    return bool(numbers(text) - numbers(" ".join(paragraphs(view.candidates[:3]))))


def main():
    runtime = Runtime()
    cold = {language: ours(runtime, language, read_ahead=False) for language in MESSAGES}
    results = {language: ours(runtime, language, read_ahead=True) for language in MESSAGES}
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")

    from llama_cpp import Llama

    path = str(runtime.cache.checked_path(DEFAULT_DRAFT))
    model = Llama(path, n_ctx=2048, n_threads=2, n_threads_batch=2, verbose=False)
    model.create_completion(prompt(""), max_tokens=1)  # as warm as ours
    for language, rows in results.items():
        entry, draft, views = zip(*rows, strict=True)
        seconds, texts = zip(*(plain(model, view) for view in views), strict=True)
        middle, baseline = statistics.median(draft), statistics.median(seconds)
        first = statistics.median(each for _, each, _ in cold[language])
        print(
            f"{language}, {len(rows)} messages: plain {baseline:.1f} s; entry {statistics.median(entry):.2f} s,"
            f" draft {middle:.2f} s (slowest {max(draft):.2f}), {baseline / middle:.1f} times;"
            f" with no entry read ahead {first:.2f} s, {baseline / first:.1f} times;"
            f" figures not in the entries: ours {sum(invents(view.text, view) for view in views)},"
            f" plain {sum(map(invents, texts, views))}",
            flush=True,
        )


if __name__ == "__main__":
    main()
