<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Cosimulation</name>
    <type>FOM</type>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Variable</name>
        <sharing>PublishSubscribe</sharing>
        <attribute>
          <name>Value</name>
          <dataType>Real</dataType>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>What its model takes it to be at this stage of the step.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <dataTypes>
    <simpleDataTypes>
      <simpleData>
        <name>Real</name>
        <representation>HLAfloat64BE</representation>
        <units>NA</units>
      </simpleData>
    </simpleDataTypes>
  </dataTypes>
</objectModel>
