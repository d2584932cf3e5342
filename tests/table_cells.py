def rows(block):
    """The cells of a Markdown table, without its heading."""
    return [line.strip("| ").split(" | ") for line in block.splitlines()[2:]]
