"""Every model that Countersign will load, pinned by repository and SHA-256."""

from dataclasses import dataclass, replace
from typing import Literal

from models.errors import ModelError

DEFAULT_DRAFT = "smollm3-3b"
QUICK_DRAFT = "smollm2-135m"
SEARCH = "minilm-multilingual"
SEARCH_ENGLISH = "minilm-english"
MEANING = "granite-multilingual"
NAMES = "bert-ner"

Role = Literal["draft", "search", "names"]


@dataclass(frozen=True)
class Source:
    """A file as its publisher ships it."""

    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class PromptFormat:
    """A chat's markers. A model's own template is never run, because some print today's date."""

    open_turn: str
    close_turn: str
    open_answer: str = ""  # follows the assistant's marker


CHATML = PromptFormat(open_turn="<|im_start|>{role}\n", close_turn="<|im_end|>\n")
CHATML_NO_THINKING = replace(CHATML, open_answer="<think>\n\n</think>\n")


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    name: str
    role: Role
    repository: str
    revision: str
    sources: tuple[Source, ...]
    sha256: str  # of the GGUF file in the cache
    size: int
    languages: tuple[str, ...]  # those that a drafting model writes, or an encoder reads
    licence: str
    context_tokens: int  # an encoder reads longer texts in windows of this size
    tested: bool = True
    quantisation: Literal["Q4_0", "Q8_0", "BF16"] | None = None  # None: the publisher ships the GGUF file itself
    prompt_format: PromptFormat | None = None
    text_prefix: str = ""  # some encoders are trained with one, such as "query: "
    pooling: Literal["mean", "first"] = "mean"

    @property
    def download_size(self) -> int:
        return sum(source.size for source in self.sources)


_QWEN3 = Source(
    "Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
    2_497_281_120,
    "3605803b982cb64aead44f6c1b2ae36e3acdb41d8e46c8a94c6533bc4c67e597",
)
_QWEN25 = Source(
    "qwen2.5-1.5b-instruct-q4_k_m.gguf",
    1_117_320_736,
    "6a1a2eb6d15622bf3c96857206351ba97e1af16c30d7a74ee38970e434e9407e",
)

_SPECS = (
    ModelSpec(
        name=DEFAULT_DRAFT,
        role="draft",
        repository="HuggingFaceTB/SmolLM3-3B",
        revision="fcdab600285a1a9288ed2b08a38e2499bb9cca79",
        sources=(
            Source("config.json", 1915, "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1"),
            Source("tokenizer.json", 17_208_819, "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005"),
            Source(
                "model-00001-of-00002.safetensors",
                4_966_315_264,
                "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
            ),
            Source(
                "model-00002-of-00002.safetensors",
                1_183_919_744,
                "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
            ),
        ),
        sha256="8bec9b3463900f16dfa2264851a5a729e46cb3ffd5c3822f639a9d22f0003790",
        size=1_869_428_384,
        languages=("en", "ru"),
        licence="Apache-2.0",
        context_tokens=2048,
        quantisation="Q4_0",
        prompt_format=CHATML_NO_THINKING,
    ),
    ModelSpec(
        name="smollm2-1.7b",
        role="draft",
        repository="HuggingFaceTB/SmolLM2-1.7B-Instruct",
        revision="31b70e2e869a7173562077fd711b654946d38674",
        sources=(
            Source("config.json", 908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
            Source("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
            Source(
                "model.safetensors", 3_422_777_952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"
            ),
        ),
        sha256="e3d355ff071a8ec380e03d4a9f7fbef9dbbb84e6ea336f247e15be8d0bd635a2",
        size=1_015_107_296,
        languages=("en",),
        licence="Apache-2.0",
        context_tokens=2048,
        quantisation="Q4_0",
        prompt_format=CHATML,
    ),
    ModelSpec(
        name=QUICK_DRAFT,
        role="draft",
        repository="HuggingFaceTB/SmolLM2-135M-Instruct",
        revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
        sources=(
            Source("config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
            Source("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
            Source(
                "model.safetensors", 269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"
            ),
        ),
        sha256="e25503fec9e39b1983c1b19c00bc761ceede02828c7022a2ab51bf262f9e9a65",
        size=144_810_112,
        languages=("en",),
        licence="Apache-2.0",
        context_tokens=2048,
        quantisation="Q8_0",
        prompt_format=CHATML,
    ),
    ModelSpec(
        name="qwen3-4b",
        role="draft",
        repository="unsloth/Qwen3-4B-Instruct-2507-GGUF",
        revision="a06e946bb6b655725eafa393f4a9745d460374c9",
        sources=(_QWEN3,),
        sha256=_QWEN3.sha256,
        size=_QWEN3.size,
        languages=("en", "ru"),
        licence="Apache-2.0",
        context_tokens=4096,
        tested=False,
        prompt_format=CHATML,
    ),
    ModelSpec(
        name="qwen2.5-1.5b",
        role="draft",
        repository="Qwen/Qwen2.5-1.5B-Instruct-GGUF",
        revision="91cad51170dc346986eccefdc2dd33a9da36ead9",
        sources=(_QWEN25,),
        sha256=_QWEN25.sha256,
        size=_QWEN25.size,
        languages=("en", "ru"),
        licence="Apache-2.0",
        context_tokens=4096,
        tested=False,
        prompt_format=CHATML,
    ),
    ModelSpec(
        name=SEARCH,
        role="search",
        repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        sources=(
            Source("config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
            Source("tokenizer.json", 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
            Source(
                "model.safetensors", 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
            ),
        ),
        sha256="f0931148ab5be8453bcabc0dbe4659d595df288a21890dd6f0a5c8663e4c0fd9",
        size=134_701_312,
        languages=("en", "ru"),
        licence="Apache-2.0",
        context_tokens=128,
        quantisation="Q8_0",
    ),
    ModelSpec(
        name=SEARCH_ENGLISH,
        role="search",
        repository="sentence-transformers/all-MiniLM-L12-v2",
        revision="a50ef00143b4d5391434df20ae11632588ac25be",
        sources=(
            Source("config.json", 615, "bc451f333af67312ba0de5018ef1c9ba663cb18549443e568f0bd35262dc1c48"),
            Source("tokenizer.json", 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
            Source(
                "model.safetensors", 133_466_304, "d2d541e5f101695ae495eacd867a8d025ecfe8f9674fb23aa6cf93cdb60a5542"
            ),
        ),
        sha256="effe9bcbcae77d6d40667a5465e7b6c9d06085a4a2a96ce042df3638c89ef4c4",
        size=36_523_936,
        languages=("en",),
        licence="Apache-2.0",
        context_tokens=128,
        quantisation="Q8_0",
    ),
    ModelSpec(
        name=MEANING,
        role="search",
        repository="ibm-granite/granite-embedding-278m-multilingual",
        revision="a9cb5338491faf32b73dd17b714a31821c021bbf",
        sources=(
            Source("config.json", 698, "1a0e6b783e85be5265ab4fa3a92b79c0d5fd733617fe3d3264411cf3e5d13c8e"),
            Source("tokenizer.json", 9_081_351, "2a0d7366dd7780ea36cc42431dd74cd79289b783ab01acd33013fcc96865a8e9"),
            Source(
                "model.safetensors", 556_109_872, "b522423ae15d1a6fd48c55ef4f599c0c2c0737603da94e4b4815760c2c06ebac"
            ),
        ),
        sha256="89945728b18dfa66764dc8050d4cd5523bd4c215fdddb4bd42fb2b3c6d94fdf6",
        size=385_025_344,
        languages=("en", "ru"),
        licence="Apache-2.0",
        context_tokens=128,
        quantisation="BF16",  # twice as fast as Q8_0 where the processor has bfloat16
        pooling="first",
    ),
    ModelSpec(
        name=NAMES,
        role="names",
        repository="dslim/bert-base-NER",
        revision="d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
        sources=(
            Source("config.json", 829, "a5dc77a0d60dadf5645103017f3c7b8ece4ef1b450bc1ea68e17da1d3ae7e515"),
            Source("tokenizer_config.json", 59, "4c052d60b505817149a29e88c5292d7779ddecfadbfc6208729e61403ec558ba"),
            Source("vocab.txt", 213_450, "eeaa9875b23b04b4c54ef759d03db9d1ba1554838f8fb26c5d96fa551df93d02"),
            Source(
                "model.safetensors", 433_292_294, "b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34"
            ),
        ),
        sha256="33f3d4af24e2a6275bcefc5d25708ec6b74b6b60f84e1500de321bd0e24dbf3f",
        size=116_348_192,
        languages=("en",),
        licence="MIT",
        context_tokens=256,
        quantisation="Q8_0",
    ),
)
CATALOGUE: dict[str, ModelSpec] = {spec.name: spec for spec in _SPECS}


def find(name: str, role: Role | None = None) -> ModelSpec:
    choices = [spec.name for spec in CATALOGUE.values() if role in (None, spec.role)]
    if name not in choices:
        raise ModelError(
            "“{name}” is not a model that can be used here. Choose one of: {choices}.",
            name=name,
            choices=", ".join(choices),
        )
    return CATALOGUE[name]
