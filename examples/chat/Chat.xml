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
          <name>Sender</name>
          <dataType>HLAunicodeString</dataType>
          <semantics>Who typed it.</semantics>
        </parameter>
        <parameter>
          <name>Text</name>
          <dataType>HLAunicodeString</dataType>
          <semantics>One line.</semantics>
        </parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
