"""Mends the last layer of Moonshine's decoder as it is loaded, which makes each step several times quicker.

As published, it expands its weights into 38 MB of floats for every token. Here it uses them as they are, as
the other layers do. The file is known by its checksum, so its bytes can be edited with no ONNX library.
"""

_INPUT, _OUTPUT, _NAME, _OPERATOR, _DOMAIN = 1, 2, 3, 4, 7  # the fields of a node
_NODE = 1  # the field of a graph
_STATE, _TABLE = b"/model/decoder/norm/Mul_output_0", b"model.decoder.embed_tokens.weight_"
_FLOATS = _TABLE + b"transposed"
_WEIGHTS = _FLOATS + b"_quantized", _TABLE + b"merged_0_scale", _TABLE + b"merged_0_zero_point"


def quickened(network: bytes) -> bytes:
    """Two nodes become one, whose name is padded so that the graph round it keeps its stated length."""
    expand = _node(_WEIGHTS, _FLOATS, _FLOATS + b"_DequantizeLinear", b"DequantizeLinear")
    multiply = _node((_STATE, _FLOATS), b"logits", b"/proj_out/MatMul", b"MatMul")

    def both(name: bytes) -> bytes:
        return _node((_STATE, *_WEIGHTS), b"logits", name, b"DynamicQuantizeMatMul", b"com.microsoft")

    name = b"_" * 128  # from this length on, a length takes two bytes
    name += b"_" * (len(expand + multiply) - len(both(name)))
    return network.replace(expand, b"").replace(multiply, both(name))


def _node(
    inputs: tuple[bytes, ...], output: bytes, name: bytes, operator: bytes, domain: bytes = b""
) -> bytes:
    fields = [*((_INPUT, each) for each in inputs), (_OUTPUT, output), (_NAME, name), (_OPERATOR, operator)]
    return _field(_NODE, b"".join(_field(*each) for each in (*fields, (_DOMAIN, domain)) if each[1]))


def _field(number: int, content: bytes) -> bytes:
    """In the format of Protocol Buffers, for up to 16 kB."""
    high, low = divmod(len(content), 128)
    return bytes([number << 3 | 2, *([low | 128, high] if high else [low])]) + content
