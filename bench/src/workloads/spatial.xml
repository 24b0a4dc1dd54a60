<!-- Spatial has the layout of the RPR FOM's. The other attributes make an Aircraft as large as its. -->
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <objects>
    <objectClass name="HLAobjectRoot">
      <objectClass name="Body">
        <attribute name="Label" dataType="HLAASCIIstring" transportation="HLAreliable" order="Receive"/>
        <attribute name="Spatial" dataType="Spatial" transportation="HLAreliable" order="Receive"/>
        <attribute name="Relative" dataType="Spatial" transportation="HLAreliable" order="Receive"/>
        <objectClass name="Machine">
          <attribute name="List1" dataType="HLAopaqueData" transportation="HLAreliable" order="Receive"/>
          <attribute name="List2" dataType="HLAopaqueData" transportation="HLAreliable" order="Receive"/>
          <attribute name="List3" dataType="HLAopaqueData" transportation="HLAreliable" order="Receive"/>
          <attribute name="List4" dataType="HLAopaqueData" transportation="HLAreliable" order="Receive"/>
          <attribute name="List5" dataType="HLAopaqueData" transportation="HLAreliable" order="Receive"/>
          <attribute name="Place1" dataType="Location" transportation="HLAreliable" order="Receive"/>
          <attribute name="Place2" dataType="Location" transportation="HLAreliable" order="Receive"/>
          <attribute name="Place3" dataType="Location" transportation="HLAreliable" order="Receive"/>
          <objectClass name="Aircraft">
            <attribute name="Level1" dataType="HLAinteger32BE" transportation="HLAreliable" order="Receive"/>
            <attribute name="Level2" dataType="HLAinteger32BE" transportation="HLAreliable" order="Receive"/>
            <attribute name="Level3" dataType="HLAinteger32BE" transportation="HLAreliable" order="Receive"/>
            <attribute name="Level4" dataType="HLAinteger32BE" transportation="HLAreliable" order="Receive"/>
            <attribute name="Level5" dataType="HLAinteger32BE" transportation="HLAreliable" order="Receive"/>
            <attribute name="Level6" dataType="HLAinteger32BE" transportation="HLAreliable" order="Receive"/>
          </objectClass>
        </objectClass>
      </objectClass>
    </objectClass>
  </objects>
  <dataTypes>
    <enumeratedDataTypes>
      <enumeratedData name="Reckoning" representation="HLAoctet">
        <enumerator><name>Static</name><value>1</value></enumerator>
        <enumerator><name>World</name><value>4</value></enumerator>
      </enumeratedData>
      <enumeratedData name="RPRboolean" representation="HLAoctet">
        <enumerator><name>False</name><value>0</value></enumerator>
        <enumerator><name>True</name><value>1</value></enumerator>
      </enumeratedData>
    </enumeratedDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData name="Location" encoding="HLAfixedRecord">
        <field name="X" dataType="HLAfloat64BE"/>
        <field name="Y" dataType="HLAfloat64BE"/>
        <field name="Z" dataType="HLAfloat64BE"/>
      </fixedRecordData>
      <fixedRecordData name="Vector" encoding="HLAfixedRecord">
        <field name="X" dataType="HLAfloat32BE"/>
        <field name="Y" dataType="HLAfloat32BE"/>
        <field name="Z" dataType="HLAfloat32BE"/>
      </fixedRecordData>
      <fixedRecordData name="Motion" encoding="HLAfixedRecord">
        <field name="Location" dataType="Location"/>
        <field name="IsFrozen" dataType="RPRboolean"/>
        <field name="Orientation" dataType="Vector"/>
        <field name="Velocity" dataType="Vector"/>
        <field name="Acceleration" dataType="Vector"/>
        <field name="Rotation" dataType="Vector"/>
      </fixedRecordData>
    </fixedRecordDataTypes>
    <variantRecordDataTypes>
      <variantRecordData name="Spatial" discriminant="Reckoning" dataType="Reckoning" encoding="HLAvariantRecord">
        <alternative enumerator="Static" name="Still" dataType="Location"/>
        <alternative enumerator="World" name="Moving" dataType="Motion"/>
      </variantRecordData>
    </variantRecordDataTypes>
  </dataTypes>
</objectModel>
