"""Telegram Desktop's JSON export, of one chat or of the whole account."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import Any

from engine.base import InputError
from engine.formats.documents.document import damage_named
from engine.formats.mail.mail import Attachment, Mail
from engine.formats.text import decode

Post = dict[str, Any]
PAUSE = timedelta(minutes=10)  # people write one question as several posts
NO_CUSTOMERS = {"saved_messages", "private_channel", "public_channel", "bot_chat", "verification_codes"}
MEDIA = ("file", "photo", "contact_information", "location_information", "poll")


def read(data: bytes, name: str, chosen: str = "") -> list[tuple[Mail, bool]]:
    """Each customer's message, and whether the chat already holds an answer to it."""
    with damage_named(name):
        export = json.loads(decode(data, name, chosen))
        if not isinstance(export, dict) or not export.keys() & {"chats", "messages"}:
            raise InputError("{file} is not Telegram's export. Export the chat in the JSON format.", file=name)
        own = f"user{export.get('personal_information', {}).get('user_id')}"
        chats = export["chats"]["list"] if "chats" in export else [export]
        return [found for chat in chats if chat.get("type") not in NO_CUSTOMERS for found in _chat(chat, own)]


def _chat(chat: dict[str, Any], own: str) -> Iterator[tuple[Mail, bool]]:
    posts = [post for post in chat["messages"] if post.get("type") == "message"]
    authors = {post["id"]: _author(post) for post in posts}
    # A private chat has the other person's id. In a group, only a quoted reply shows what was answered.
    customer = f"user{chat.get('id')}" if chat.get("type") == "personal_chat" else None
    if customer not in authors.values():
        named = (_author(post) for post in posts if customer and post.get("from") == chat.get("name"))
        customer = next(named, customer)
    ours = {author for author in authors.values() if (author != customer if customer else author == own)}
    last_answer = max((id for id, author in authors.items() if customer and author in ours), default=None)
    quoted = {to for post in posts if authors.get(to := post.get("reply_to_message_id")) != _author(post)}
    for run in _runs(posts):
        if _author(run[0]) not in ours:
            followed = last_answer is not None and run[-1]["id"] < last_answer
            message = _message(chat, run)
            if message.text.strip() or message.attachments:
                yield message, followed or any(post["id"] in quoted for post in run)


def _author(post: Post) -> str:
    author = post.get("from_id") or post["from"]
    return f"user{author}" if isinstance(author, int) else str(author)


def _runs(posts: list[Post]) -> list[list[Post]]:
    runs: list[list[Post]] = []
    for post in posts:
        last = runs[-1][-1] if runs else None
        if last and _author(last) == _author(post) and _time(post) - _time(last) <= PAUSE:
            runs[-1].append(post)
        else:
            runs.append([post])
    return runs


def _time(post: Post) -> datetime:
    return datetime.fromisoformat(post["date"])


def _message(chat: dict[str, Any], run: list[Post]) -> Mail:
    first = run[0]
    return Mail(
        text="\n".join(filter(None, map(_text, run))),
        # The export has no user names; bare digits would pass for a phone number, and a name is no address.
        author=f"@{_author(first)}" if first.get("from_id") else str(first["from"] or "").replace("@", ""),
        forwarded=any("forwarded_from" in post for post in run),
        id=f"telegram:{chat.get('id')}:{first['id']}",
        subject=f"Telegram: {first.get('from') or _author(first)}",
        attachments=tuple(Attachment(_file_name(post, kind)) for post in run for kind in MEDIA if kind in post),
    )


def _text(post: Post) -> str:
    text = post.get("text") or ""
    return text if isinstance(text, str) else "".join(bit if isinstance(bit, str) else bit["text"] for bit in text)


def _file_name(post: Post, kind: str) -> str:
    path = post[kind]
    exported = isinstance(path, str) and not path.startswith("(")  # "(File not included…)"
    return str(post.get("file_name") or (PurePosixPath(path).name if exported else post.get("media_type", kind)))
