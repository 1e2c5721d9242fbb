"""How fast, how light and how safe from its own voice the real program is, beside the stock loop."""
