<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Handover</name>
    <type>FOM</type>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Vehicle</name>
        <sharing>PublishSubscribe</sharing>
        <attribute>
          <name>Position</name>
          <dataType>Kilometres</dataType>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How far along the road it is.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>HandOver</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>Asks the receiver to move all vehicles from this time on.</semantics>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dataTypes>
    <simpleDataTypes>
      <simpleData>
        <name>Kilometres</name>
        <representation>HLAfloat64BE</representation>
        <units>km</units>
      </simpleData>
    </simpleDataTypes>
  </dataTypes>
</objectModel>
