<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <objects>
    <objectClass name="HLAobjectRoot">
      <objectClass name="Vessel" semantics="Anything that floats.">
        <dimensions><dimension>Basin</dimension></dimensions>
        <directedInteraction name="HLAinteractionRoot.Hail"/>
        <attribute name="Name" dataType="HLAASCIIstring" transportation="HLAreliable" order="Receive"/>
        <attribute name="Position" dataType="Position" transportation="HLAreliable" order="TimeStamp"/>
        <objectClass name="Ferry">
          <attribute name="Passengers" dataType="HLAinteger16LE" transportation="HLAreliable" order="Receive"/>
          <attribute name="Route" dataType="Route" transportation="HLAreliable" order="Receive"/>
        </objectClass>
        <objectClass name="FerryBarge"/>
      </objectClass>
      <objectClass name="Buoy"/>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass name="HLAinteractionRoot">
      <interactionClass name="Hail" transportation="HLAreliable" order="TimeStamp">
        <dimensions><dimension>Basin</dimension></dimensions>
        <parameter name="Words" dataType="HLAunicodeString"/>
        <interactionClass name="Mayday" transportation="HLAreliable" order="TimeStamp">
          <parameter name="Position" dataType="Position"/>
        </interactionClass>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dimensions>
    <dimension name="Basin" upperBound="100"/>
  </dimensions>
  <dataTypes>
    <simpleDataTypes>
      <simpleData name="Metres" representation="HLAfloat64BE" units="m" resolution="0.01"/>
      <simpleData name="Tonnes" representation="HLAfloat32LE" units="t"/>
    </simpleDataTypes>
    <enumeratedDataTypes>
      <enumeratedData name="CargoKind" representation="HLAoctet">
        <enumerator><name>Empty</name><value>0</value></enumerator>
        <enumerator><name>Cars</name><value>1</value></enumerator>
        <enumerator><name>Coal</name><value>2</value></enumerator>
        <enumerator><name>Grain</name><value>3</value></enumerator>
        <enumerator><name>Mail</name><value>4</value><value>5</value></enumerator>
      </enumeratedData>
    </enumeratedDataTypes>
    <arrayDataTypes>
      <arrayData name="Route" dataType="Position" cardinality="[0..8]" encoding="HLAvariableArray"/>
      <arrayData name="Soundings" dataType="Tonnes" cardinality="40" encoding="HLAfixedArray"/>
      <arrayData name="CallSign" dataType="HLAASCIIchar" cardinality="4" encoding="HLAfixedArray"/>
    </arrayDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData name="Position" encoding="HLAfixedRecord">
        <field name="East" dataType="Metres"/>
        <field name="North" dataType="Metres"/>
      </fixedRecordData>
      <fixedRecordData name="Manifest" encoding="HLAfixedRecord">
        <field name="CallSign" dataType="CallSign"/>
        <field name="Cleared" dataType="HLAboolean"/>
        <field name="Cargo" dataType="Cargo"/>
      </fixedRecordData>
      <fixedRecordData name="Survey" encoding="HLAfixedRecord">
        <field name="Soundings" dataType="Soundings"/>
      </fixedRecordData>
    </fixedRecordDataTypes>
    <variantRecordDataTypes>
      <variantRecordData name="Cargo" discriminant="Kind" dataType="CargoKind" encoding="HLAvariantRecord">
        <alternative enumerator="Cars" name="Cars" dataType="HLAinteger32BE"/>
        <alternative enumerator="[Coal..Grain]" name="Bulk" dataType="Tonnes"/>
      </variantRecordData>
      <variantRecordData name="Load" discriminant="Kind" dataType="CargoKind" encoding="HLAextendableVariantRecord">
        <alternative enumerator="Cars" name="Cars" dataType="HLAinteger32BE"/>
      </variantRecordData>
    </variantRecordDataTypes>
  </dataTypes>
</objectModel>
