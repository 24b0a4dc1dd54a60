<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Checkpoint</name>
    <type>FOM</type>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Tank</name>
        <sharing>PublishSubscribe</sharing>
        <attribute>
          <name>Content</name>
          <dataType>Litres</dataType>
          <transportation>HLAreliable</transportation>
          <order>Receive</order>
          <semantics>How much is in it.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <dataTypes>
    <simpleDataTypes>
      <simpleData>
        <name>Litres</name>
        <representation>HLAfloat64BE</representation>
        <units>l</units>
      </simpleData>
    </simpleDataTypes>
  </dataTypes>
</objectModel>
