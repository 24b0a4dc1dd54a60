<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Rooms</name>
    <type>FOM</type>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Room</name>
        <sharing>PublishSubscribe</sharing>
        <attribute>
          <name>Temperature</name>
          <dataType>Celsius</dataType>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <dataTypes>
    <simpleDataTypes>
      <simpleData>
        <name>Celsius</name>
        <representation>HLAfloat64BE</representation>
        <units>degree Celsius</units>
      </simpleData>
    </simpleDataTypes>
  </dataTypes>
</objectModel>
