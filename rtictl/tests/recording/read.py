"""Prints each update and interaction in a recording: its sender, and the sizes of its values."""

import struct
import sys

import msgpack
from mcap.reader import make_reader


def sizes(values):
    while values:
        _handle, size = struct.unpack_from("<II", values)
        yield size
        values = values[8 + size :]


names = {}
with open(sys.argv[1], "rb") as file:
    for _, channel, message in make_reader(file, validate_crcs=True).iter_messages():
        assert channel.metadata["partita.format"] == "1"
        for event in msgpack.unpackb(message.data):
            [(kind, fields)] = event.items()
            if kind == "Joined":
                names[fields["federate"]] = fields["name"]
            elif kind == "Sent":
                [content] = fields["content"].values()
                if "values" in content:
                    print(names[fields["sender"]], *sizes(content["values"]))
            elif kind == "Repeated":
                sends = fields["sends"]
                while sends:
                    _, _, size, tag_size = struct.unpack_from("<IIII", sends)
                    print(names[fields["sender"]], *sizes(sends[16 : 16 + size]))
                    sends = sends[16 + size + tag_size :]
