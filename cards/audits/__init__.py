"""The narrator of audits and fixes. The terminal, the pages, the card and `--json` quote it."""
