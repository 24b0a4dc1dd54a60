<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Sensors</name>
    <type>FOM</type>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Target</name>
        <sharing>PublishSubscribe</sharing>
        <dimensions>
          <dimension>Coast</dimension>
        </dimensions>
        <attribute>
          <name>Position</name>
          <dataType>Kilometres</dataType>
          <transportation>HLAreliable</transportation>
          <order>Receive</order>
          <semantics>How far along the coast it is.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <dimensions>
    <dimension>
      <name>Coast</name>
      <inputDataTypes>
        <dataType>Kilometres</dataType>
      </inputDataTypes>
      <inputDataDescription>A position.</inputDataDescription>
      <upperBound>100</upperBound>
      <normalization>identity</normalization>
      <outputDataSemantics>One unit to the kilometre.</outputDataSemantics>
    </dimension>
  </dimensions>
  <dataTypes>
    <simpleDataTypes>
      <simpleData>
        <name>Kilometres</name>
        <representation>HLAunsignedInteger32BE</representation>
        <units>km</units>
      </simpleData>
    </simpleDataTypes>
  </dataTypes>
</objectModel>
