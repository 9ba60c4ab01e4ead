"""The policy file: its shape, its checks and its versions. `screening` applies its rules."""

import hashlib
import re
from collections.abc import Collection
from decimal import Decimal
from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, Field, ValidationError, model_validator

from engine.base import InputError, Person, Value
from engine.core.versions import Versions, expect_hash
from engine.language.risks import Risk
from engine.policy.phrases import mentions
from kb.content.entry import Intent

Basis = Literal["contract", "consent", "legitimate_interest", "legal_obligation", "medical_care"]

MAX_POLICY = 500_000
Code = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Phrases = tuple[Annotated[str, Field(pattern=r"\w", max_length=200)], ...]


SLOT = re.compile(r"\{(\w+)\}")
# Those that a sentence must have, so that it says what was calculated, and those that it may have.
SLOTS = {
    "deposit_interest": ({"amount", "term", "interest"}, {"rate", "total"}),
    "loan_payment": ({"amount", "term", "payment"}, {"rate", "total"}),
    "price_list": ({"items", "total"}, set()),
}


def no_figures(text: str) -> str:
    if re.search(r"\d", text):
        raise ValueError("approved wording may hold no digits; figures belong in the knowledge base")
    return text


Template = Annotated[str, Field(min_length=1), AfterValidator(no_figures)]


class Estimates(Value):
    """The approved sentences in which a tool's figures stand. A tool with no sentence is switched off."""

    deposit_interest: str | None = None
    loan_payment: str | None = None
    price_list: str | None = None

    @model_validator(mode="after")
    def _fit(self) -> Self:
        for tool, (needed, optional) in SLOTS.items():
            if (text := getattr(self, tool)) is None:
                continue
            words = SLOT.sub("X", text)
            if not needed <= set(SLOT.findall(text)) <= needed | optional or set(words) & set("{}"):
                also = f", may hold {sorted(optional)}" if optional else ""
                raise ValueError(f"{tool} must hold the slots {sorted(needed)}{also}, and no others")
            no_figures(words)
            # An edit keeps or loses a sentence whole, so the figures cannot be parted from their caveat.
            if not re.fullmatch(r"[^\sa-zа-яё.!?…][^.!?…\n]*\.", words):
                raise ValueError(f"{tool} must be one sentence that ends with a full stop")
        return self


class Condition(Value):
    """Every part that is given must hold."""

    risk: Risk | None = None
    topic: Code | None = None
    intent: Intent | None = None
    amount_at_least: dict[str, Decimal] | None = None

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.risk or self.topic or self.intent or self.amount_at_least):
            raise ValueError("give a risk, a topic, an intent or amount_at_least")
        return self


class Rule(Value):
    id: Code
    when: Condition
    then: Literal["deny", "staff", "escalate", "urgent", "tailor"]


class Openings(Value):
    thanks: Template
    sorry: Template


class Serious(Value):
    """What a reply to a serious matter opens with."""

    scam: Template
    bereavement: Template
    vulnerability: Template
    data_request: Template
    third_party: Template


class Templates(Value):
    greeting: Template
    greeting_by_name: Annotated[Template, Field(pattern=r"\{name\}")]
    openings: Openings
    snippets: dict[Code, Template]
    estimates: Estimates = Estimates()
    closing: Template
    sign_off: Template
    serious: Serious
    holding: Template
    emergency: Annotated[Template, Field(pattern=r"\{number\}")]
    self_harm: Annotated[Template, Field(pattern=r"\{number\}")]
    emergency_number: Annotated[str, Field(pattern=r"\d", max_length=60, coerce_numbers_to_str=True)]


class Languages(Value):
    en: Templates
    ru: Templates

    @model_validator(mode="before")
    @classmethod
    def _with_serious_wording(cls, given: Any) -> Any:
        """A policy that has no wording for a serious matter uses the starter's."""
        if not isinstance(given, dict):
            return given
        completed = dict(given)
        for language, starter in _starter()["wording"].items():
            if isinstance(own := given.get(language), dict) and isinstance(serious := own.get("serious", {}), dict):
                completed[language] = own | {"serious": starter["serious"] | serious}
        return completed


class StaffEdits(Value):
    second_signature_for: tuple[Literal["any", "figures", "money", "promises"], ...]
    money_words: Phrases
    promises: Phrases
    forbidden: Phrases


class Privacy(Value):
    legal_basis: Basis
    health_basis: Literal["medical_care", "consent"]
    retention_days: Annotated[int, Field(ge=1, le=36_500)]
    patterns: Annotated[dict[str, str], Field(max_length=50)] = {}  # noqa: RUF012 - pydantic copies defaults
    never_hide: Phrases = ()


class Policy(Value):
    format: Literal[1]
    single_signer: bool = False
    second_look_percent: Annotated[int, Field(ge=0, le=100, strict=True)] = 5
    clinician_queue: bool = True
    complaint_days: Annotated[int, Field(ge=1, le=365, strict=True)] = 10
    allowed_intents: tuple[Intent, ...]
    max_reply: Annotated[int, Field(ge=200, le=100_000)]
    privacy: Privacy
    intents: dict[Intent, Phrases]
    topics: dict[Code, Phrases]
    rules: tuple[Rule, ...]
    apologise_for: tuple[Code, ...] = ()
    staff_edits: StaffEdits
    wording: Languages

    @model_validator(mode="after")
    def _topics_exist(self) -> Self:
        for rule in self.rules:
            if rule.when.topic and rule.when.topic not in self.topics:
                raise ValueError(f"rule {rule.id} names the topic {rule.when.topic}, which is not under topics")
        return self

    @property
    def all_rules(self) -> tuple[Rule, ...]:
        """A risk that no rule names gets the starter's rules, so that none is green by omission."""
        named = {rule.when.risk for rule in self.rules}
        starter = (Rule.model_validate(rule) for rule in _starter()["rules"] if "risk" in rule["when"])
        return (*self.rules, *(rule for rule in starter if rule.when.risk not in named))

    def apologises(self, text: str, risks: Collection[str]) -> bool:
        phrases = tuple(phrase for topic in self.apologise_for for phrase in self.topics.get(topic, ()))
        return any(risk in self.apologise_for for risk in risks) or mentions(text, phrases)

    def templates(self, language: str) -> Templates:
        return self.wording.ru if language == "ru" else self.wording.en


def starter_policy(*, clinic: bool = True) -> str:
    text = (files("engine.policy") / "starter_policy.yaml").read_text("utf-8")
    return text if clinic else text.replace("clinician_queue: true", "clinician_queue: false")


@cache
def _starter() -> Any:
    return yaml.safe_load(starter_policy())


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """YAML keeps only the last of two equal keys, so a second `rules:` would switch off the first unseen."""
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise InputError(
                        "The policy has {key} a second time at line {line}. Join the two and publish again.",
                        key=key.value[:100],
                        line=key.start_mark.line + 1,
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


@lru_cache(8)
def parse_policy(text: str) -> Policy:
    if len(text) > MAX_POLICY:
        raise InputError("A policy can have up to {limit} characters.", limit=MAX_POLICY)
    try:
        return Policy.model_validate(yaml.load(text, _Loader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            "The policy is not valid YAML near line {line}: {cause}. Correct it and publish again.",
            line=mark.line + 1 if mark else 1,
            cause=getattr(error, "problem", None) or getattr(error, "reason", ""),
        ) from None
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            "The policy is wrong at {place}: {cause}. Correct it and publish again.",
            place=".".join(map(str, first["loc"])) or "/",
            cause=first["msg"].removeprefix("Value error, "),
        ) from None
    except (ValueError, LookupError, AttributeError, RecursionError):  # PyYAML lets its constructors' errors through
        raise InputError("The policy holds an impossible date or value, or is nested too deeply. Correct it.") from None


def checked_version(text: str) -> str:
    """The hash of a policy that is fit to put in force."""
    if patterns := parse_policy(text).privacy.patterns:
        from engine.language.personal_data.organisation import compile_pattern  # slow to import

        for kind, pattern in patterns.items():
            compile_pattern(kind, pattern)
    return hashlib.sha256(text.encode()).hexdigest()


class Policies:
    def __init__(self, versions: Versions) -> None:
        self.versions = versions
        self.get = lru_cache(8)(self._read)

    def active_version(self) -> str:
        return str(self.versions.active())

    def active(self) -> Policy:
        return self.get(self.active_version())

    def text(self, sha256: str | None = None) -> str:
        return str(self.versions.content(sha256 or self.active_version()))

    def publish(self, by: Person, text: str) -> str:
        sha256 = checked_version(text)
        self.versions.publish(by, sha256, text)
        return sha256

    def _read(self, sha256: str) -> Policy:
        text = self.text(sha256)
        expect_hash(hashlib.sha256(text.encode()).hexdigest(), sha256)
        return parse_policy(text)
