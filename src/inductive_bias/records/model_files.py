"""The files of a saved model's folder."""

import re
from pathlib import Path

MANIFEST = "inductive_bias.json"
_SAVED_FILE = re.compile(
    r"(adapter_|generation_|tokenizer_)?config\.json|(adapter_)?model([-\w]*)\.safetensors"
    r"|model\.safetensors\.index\.json|tokenizer\.(json|model)|chat_template\.jinja"
    r"|README\.md|inductive_bias\.json"
)


def is_saved_with_a_model(path: Path) -> bool:
    """As against what people add to such a folder."""
    return bool(_SAVED_FILE.fullmatch(path.name)) and path.with_name(MANIFEST).is_file()
