"""How a journal knows a Python bot or model."""
