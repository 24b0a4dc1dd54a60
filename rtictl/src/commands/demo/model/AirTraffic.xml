<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Air traffic</name>
    <type>FOM</type>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Aircraft</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>A flight. The object's name is its callsign.</semantics>
        <dimensions><dimension>East</dimension><dimension>North</dimension></dimensions>
        <attribute>
          <name>Position</name>
          <dataType>EastNorthUp</dataType>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>Velocity</name>
          <dataType>EastNorthUpRates</dataType>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Sent with the position, which follows from both until the next update.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>RadioCall</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <parameter>
          <name>Words</name>
          <dataType>HLAASCIIstring</dataType>
          <semantics>A callsign, a comma and a phrase.</semantics>
        </parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dimensions>
    <dimension>
      <name>East</name>
      <inputDataTypes><dataType>Metres</dataType></inputDataTypes>
      <upperBound>140</upperBound>
      <normalization>Whole kilometres, with the radar at 70</normalization>
      <value>Excluded</value>
    </dimension>
    <dimension>
      <name>North</name>
      <inputDataTypes><dataType>Metres</dataType></inputDataTypes>
      <upperBound>140</upperBound>
      <normalization>Whole kilometres, with the radar at 70</normalization>
      <value>Excluded</value>
    </dimension>
  </dimensions>
  <dataTypes>
    <simpleDataTypes>
      <simpleData>
        <name>Metres</name>
        <representation>HLAfloat64BE</representation>
        <units>m</units>
      </simpleData>
      <simpleData>
        <name>MetresPerSecond</name>
        <representation>HLAfloat32BE</representation>
        <units>m/s</units>
      </simpleData>
    </simpleDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>EastNorthUp</name>
        <encoding>HLAfixedRecord</encoding>
        <semantics>Measured from the radar.</semantics>
        <field><name>East</name><dataType>Metres</dataType></field>
        <field><name>North</name><dataType>Metres</dataType></field>
        <field><name>Up</name><dataType>Metres</dataType></field>
      </fixedRecordData>
      <fixedRecordData>
        <name>EastNorthUpRates</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>East</name><dataType>MetresPerSecond</dataType></field>
        <field><name>North</name><dataType>MetresPerSecond</dataType></field>
        <field><name>Up</name><dataType>MetresPerSecond</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
