<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <objects>
    <objectClass name="HLAobjectRoot">
      <objectClass name="Vessel">
        <attribute name="Flag" dataType="HLAASCIIstring" transportation="HLAreliable" order="Receive"/>
        <objectClass name="Tug">
          <attribute name="Pull" dataType="Tonnes" transportation="HLAreliable" order="Receive"/>
        </objectClass>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
