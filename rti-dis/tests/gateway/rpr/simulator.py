"""Sends a PDU of each mapped type, made by Open-DIS, to the loopback port that is its argument."""

import socket
import struct
import sys
from io import BytesIO

from opendis.DataOutputStream import DataOutputStream
from opendis.dis7 import *

udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)


def send(pdu, **fields):
    # Its constructors leave the header blank. The gateway does without the length.
    fields.update(pduType=type(pdu).pduType, protocolFamily=type(pdu).protocolFamily)
    for name, value in dict(fields, exerciseID=1, pduStatus=0, timestamp=0xC0FFEE).items():
        assert hasattr(pdu, name), name
        setattr(pdu, name, value)
    output = BytesIO()
    pdu.serialize(DataOutputStream(output))
    udp.sendto(output.getvalue(), ("127.0.0.1", int(sys.argv[1])))


def entity(number, kind, appearance, marking, algorithm, **fields):
    pdu = EntityStatePdu(EntityID(42, 17, number), 1, EntityType(*kind), entityAppearance=appearance)
    pdu.capabilities = 0
    pdu.marking.characterSet = 1
    pdu.marking.characters = list(marking.ljust(11, b"\0"))
    pdu.deadReckoningParameters = DeadReckoningParameters(
        algorithm, [0] * 15, Vector3Float(4, 5, 6), Vector3Float(0.125, 0.25, 0.5)
    )
    send(pdu, entityLocation=place, entityOrientation=EulerAngles(0.5, -0.25, 3), entityLinearVelocity=speed, **fields)


place, speed = Vector3Double(3919999.5, 342955.25, 5002803), Vector3Float(1, 2, 3)
jet, tank = EntityID(42, 17, 1), EntityID(42, 17, 2)

# Slightly damaged, with navigation lights, afterburner and power plant on.
entity(1, (1, 2, 225, 1, 9, 3, 0), 1 << 3 | 1 << 13 | 1 << 16 | 1 << 22, b"VIPER-1", 4, capabilities=2)
# Immobilized, in forest camouflage and frozen, with its turret turned.
turret = ArticulatedParts(7, 0, 4096 + 11, struct.unpack(">q", struct.pack(">fi", 0.75, 0))[0])
entity(2, (1, 1, 225, 1, 1, 0, 0), 0b11 | 2 << 17 | 1 << 21, b"T", 2, variableParameters=[turret], protocolVersion=6)
# Running, with a weapon in firing position. Open-DIS's default algorithm is none of the nine.
entity(3, (3, 1, 225, 11, 0, 0, 0), 3 << 16 | 3 << 24, b"", 0)

shell = MunitionDescriptor(EntityType(2, 9, 225, 2, 1, 0, 0), 1000, 1000, 2, 60)
event = EventIdentifier(SimulationAddress(42, 17), 77)
warfare = dict(firingEntityID=tank, targetEntityID=jet, eventID=event, location=place, descriptor=shell, velocity=speed)
send(FirePdu(fireMissionIndex=5, range_=1500), **warfare)
send(DetonationPdu(EntityID(42, 17, 900), locationInEntityCoordinates=Vector3Float(7, 8, 9), detonationResult=1), **warfare)
send(CollisionPdu(jet, tank, event, 1, speed, 9000, Vector3Float(7, 8, 9)))

send(
    TransmitterPdu(jet, 4, transmitState=2, inputSource=1, antennaLocation=place, frequency=243_000_000, power=40),
    modulationType=ModulationType(0b100, 3, 1, 1),
    cryptoKeyId=0x8000 | 291,
)
send(SignalPdu(jet, 4, 1, 0, 8000, 5, list(b"hello")))

parties = dict(originatingEntityID=EntityID(42, 17, 0), receivingEntityID=jet)
send(StartResumePdu(ClockTime(499000, 10), ClockTime(3, 20), 1), **parties)
send(StopFreezePdu(ClockTime(499000, 10), 1, 0b011, 2), **parties)
send(AcknowledgePdu(4, 1, 3), **parties)
send(CreateEntityPdu(4), **parties)
send(RemoveEntityPdu(5), **parties)
