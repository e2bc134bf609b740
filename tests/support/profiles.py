"""Profiles made to order. A stack is "root;caller;leaf", and a frame "function (file:line)"."""
import gzip
import re


def folded(stacks):
    return "".join(f"{stack} {weight}\n" for stack, weight in stacks.items())


def varint(number):
    number &= 2**64 - 1
    encoded = b""
    while number > 127:
        encoded += bytes([number & 127 | 128])
        number >>= 7
    return encoded + bytes([number])


def message(*fields):
    """Each field is its number and an integer or bytes."""
    return b"".join(
        varint(number << 3) + varint(value) if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields)


def pprof(stacks, types=(("samples", "count"), ("cpu", "nanoseconds")), period=10**7, packed=True,
          extra=(), compressed=True):
    """A weight is a count of samples, or a tuple with a value for each type."""
    strings = {"": 0}
    frames = {}
    fields = []

    def text(value):
        return strings.setdefault(value, len(strings))

    def repeated(number, values):
        return [(number, b"".join(map(varint, values)))] if packed else [
            (number, value) for value in values]

    fields += [(1, message((1, text(name)), (2, text(unit)))) for name, unit in types]
    for stack, weight in stacks.items():
        ids = [frames.setdefault(frame, 1000 - 7 * len(frames)) for frame in stack.split(";")[::-1]]
        values = weight if isinstance(weight, tuple) else (weight, weight * period)
        fields.append((2, message(*repeated(1, ids), *repeated(2, values))))
    for frame, identity in frames.items():
        name, file, line = re.fullmatch(r"(.*?)(?: \((.*):(\d+)\))?", frame).groups("")
        fields.append((5, message((1, identity), (2, text(name)), (4, text(file)))))
        fields.append((4, message((1, identity), (4, message((1, identity), (2, int(line or 0)))))))
    fields += [(11, message((1, text(types[-1][0])), (2, text(types[-1][1])))), (12, period)]
    fields += [(number, text(value) if isinstance(value, str) else value)
               for number, value in extra]
    encoded = message(*fields, *((6, value.encode(errors="surrogateescape")) for value in strings))
    return gzip.compress(encoded) if compressed else encoded


def explain(benchgate, *contents, options=()):
    """The JSON of the one profile or pair. Stacks are written as folded text."""
    paths = [benchgate.write(f"side{place}", folded(content) if is_stacks(content) else content)
             for place, content in enumerate(contents)]
    (study,) = benchgate("explain", *paths, "--format", "json", *options).json["profiles"]
    return study


def is_stacks(content):
    return isinstance(content, dict) and "shared" not in content


def places(study):
    return [(target["function"], target["line"]) for target in study["targets"]]
