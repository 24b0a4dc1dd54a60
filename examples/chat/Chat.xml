<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Chat</name>
    <type>FOM</type>
  </modelIdentification>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>Message</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>Receive</order>
        <parameter>
          <name>Text</name>
          <dataType>Utf8Text</dataType>
        </parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dataTypes>
    <arrayDataTypes>
      <arrayData>
        <name>Utf8Text</name>
        <dataType>HLAbyte</dataType>
        <cardinality>Dynamic</cardinality>
        <encoding>RPRlengthlessArray</encoding>
        <semantics>UTF-8 with no count before it, so the bytes of a Rust string.</semantics>
      </arrayData>
    </arrayDataTypes>
  </dataTypes>
</objectModel>
