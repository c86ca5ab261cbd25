"""Stands for your library: it lists the inputs and outputs of a TFLite model. It has faults."""

import struct
from dataclasses import dataclass

TYPE_NAMES = {0: "f32", 2: "i32"}


@dataclass
class Tensor:
    type: str
    shape: list[int]


class Table:
    """A FlatBuffers table, whose fields go by their slots."""

    def __init__(self, file: bytes, pointer: int) -> None:
        self.file = file
        self.start = pointer + self.number("<I", pointer)

    def number(self, layout: str, position: int) -> int:
        return int(struct.unpack_from(layout, self.file, position)[0])

    def position_of(self, slot: int) -> int | None:
        vtable = self.start - self.number("<i", self.start)
        entry = 4 + 2 * slot
        offset = self.number("<H", vtable + entry) if entry < self.number("<H", vtable) else 0
        return self.start + offset if offset else None

    def byte(self, slot: int) -> int:
        position = self.position_of(slot)
        return self.file[position] if position else 0

    def positions_in_list(self, slot: int) -> range:
        position = self.position_of(slot)
        if not position:
            return range(0)
        first = position + self.number("<I", position) + 4
        return range(first, first + 4 * self.number("<I", first - 4), 4)

    def integers(self, slot: int) -> list[int]:
        return [self.number("<i", position) for position in self.positions_in_list(slot)]

    def tables(self, slot: int) -> list["Table"]:
        return [Table(self.file, position) for position in self.positions_in_list(slot)]


def load(file: bytes) -> tuple[list[Tensor], list[Tensor]]:
    subgraph = Table(file, 0).tables(2)[0]
    tensors = subgraph.tables(0)

    def tensor(index: int) -> Tensor:
        return Tensor(TYPE_NAMES[tensors[index].byte(1)], tensors[index].integers(0))

    return [*map(tensor, subgraph.integers(1))], [*map(tensor, subgraph.integers(2))]
