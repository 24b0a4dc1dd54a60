<!-- One datatype for each rule of layout. types.rs has the same ones in Rust. -->
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <dataTypes>
    <basicDataRepresentations>
      <basicData name="Nibbles" size="8" interpretation="Integer in the range [-128, 127]"/>
      <basicData name="Word" size="16" endian="Little" interpretation="Integer in the range [0, 65535]"/>
    </basicDataRepresentations>
    <enumeratedDataTypes>
      <enumeratedData name="Flag" representation="HLAoctet">
        <enumerator name="False" value="0"/>
        <enumerator name="True" value="1"/>
      </enumeratedData>
      <enumeratedData name="Kind" representation="HLAoctet">
        <enumerator name="One" value="1"/>
        <enumerator name="Two" value="2"/>
        <enumerator name="Nine" value="9"/>
        <enumerator name="Three" value="3"/>
      </enumeratedData>
      <enumeratedData name="Kind32" representation="HLAinteger32BE"><enumerator name="One" value="1"/></enumeratedData>
      <enumeratedData name="Kind64" representation="HLAinteger64BE"><enumerator name="One" value="1"/></enumeratedData>
    </enumeratedDataTypes>
    <arrayDataTypes>
      <arrayData name="TwoTagged" dataType="Tagged" cardinality="2" encoding="HLAfixedArray"/>
      <arrayData name="ThreeIntegers" dataType="HLAinteger32BE" cardinality="3" encoding="HLAfixedArray"/>
      <arrayData name="Grid" dataType="HLAinteger16BE" cardinality="2,3" encoding="HLAfixedArray"/>
      <arrayData name="Doubles" dataType="HLAfloat64BE" cardinality="Dynamic" encoding="HLAvariableArray"/>
      <arrayData name="Words" dataType="HLAASCIIstring" cardinality="Dynamic" encoding="HLAvariableArray"/>
      <arrayData name="Initials" dataType="HLAunicodeChar" cardinality="[1..2]" encoding="HLAvariableArray"/>
      <arrayData name="Rows" dataType="HLAoctet" cardinality="[0..2], [0..1]" encoding="HLAvariableArray"/>
      <arrayData name="Empties" dataType="Empty" cardinality="Dynamic" encoding="HLAvariableArray"/>
      <arrayData name="Code" dataType="HLAASCIIchar" cardinality="3" encoding="HLAfixedArray"/>
      <arrayData name="WideCode" dataType="HLAunicodeChar" cardinality="3" encoding="HLAfixedArray"/>
      <arrayData name="Shorts" dataType="HLAinteger16BE" cardinality="Dynamic" encoding="RPRlengthlessArray"/>
      <arrayData name="AllTagged" dataType="Tagged" cardinality="Dynamic" encoding="RPRlengthlessArray"/>
      <arrayData name="Blobs" dataType="HLAopaqueData" cardinality="Dynamic" encoding="RPRlengthlessArray"/>
      <arrayData name="Id" dataType="HLAASCIIchar" cardinality="Dynamic" encoding="RPRnullTerminatedArray"/>
      <arrayData name="To32" dataType="HLAoctet" cardinality="Dynamic" encoding="RPRpaddingTo32Array"/>
      <arrayData name="To64" dataType="HLAoctet" cardinality="Dynamic" encoding="RPRpaddingTo64Array"/>
    </arrayDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData name="Empty"/>
      <fixedRecordData name="Rising">
        <field name="a" dataType="HLAoctet"/><field name="b" dataType="HLAboolean"/><field name="c" dataType="HLAfloat64BE"/>
      </fixedRecordData>
      <fixedRecordData name="Falling">
        <field name="c" dataType="HLAfloat64BE"/><field name="b" dataType="HLAboolean"/><field name="a" dataType="HLAoctet"/>
      </fixedRecordData>
      <fixedRecordData name="Gapped"><field name="a" dataType="HLAoctet"/><field name="b" dataType="HLAfloat64BE"/></fixedRecordData>
      <fixedRecordData name="Octets"><field name="a" dataType="HLAoctet"/><field name="b" dataType="HLAoctet"/></fixedRecordData>
      <fixedRecordData name="Tagged"><field name="a" dataType="HLAinteger32BE"/><field name="b" dataType="HLAoctet"/></fixedRecordData>
      <fixedRecordData name="Wrapped"><field name="a" dataType="HLAoctet"/><field name="b" dataType="Extendable"/></fixedRecordData>
      <fixedRecordData name="Padded32"><field name="id" dataType="Id"/><field name="padding" dataType="To32"/></fixedRecordData>
      <fixedRecordData name="Padded64"><field name="id" dataType="Id"/><field name="padding" dataType="To64"/></fixedRecordData>
      <fixedRecordData name="Harmonics">
        <field name="order" dataType="HLAunsignedInteger64BE"/>
        <field name="terms" dataType="Shorts" noteReferences="length"/>
        <field name="last" dataType="HLAoctet"/>
      </fixedRecordData>
      <fixedRecordData name="Medley">
        <field name="flag" dataType="Flag"/>
        <field name="word" dataType="Word"/>
        <field name="small" dataType="Nibbles"/>
        <field name="float" dataType="HLAfloat32LE"/>
        <field name="letter" dataType="HLAASCIIchar"/>
        <field name="glyph" dataType="HLAunicodeChar"/>
        <field name="code" dataType="Code"/>
        <field name="wide_code" dataType="WideCode"/>
        <field name="grid" dataType="Grid"/>
        <field name="ranged" dataType="Ranged"/>
        <field name="short" dataType="RprShort"/>
        <field name="harmonics" dataType="Harmonics"/>
        <field name="wrapped" dataType="Wrapped"/>
        <field name="words" dataType="Words"/>
        <field name="rest" dataType="AllTagged"/>
      </fixedRecordData>
    </fixedRecordDataTypes>
    <variantRecordDataTypes>
      <variantRecordData name="Choice" discriminant="kind" dataType="Kind" encoding="HLAvariantRecord">
        <alternative enumerator="One" name="Number" dataType="HLAinteger32BE"/>
        <alternative enumerator="Two" name="Pair" dataType="Octets"/>
      </variantRecordData>
      <variantRecordData name="Ranged" discriminant="kind" dataType="Kind" encoding="HLAvariantRecord">
        <alternative enumerator="HLAother" name="Octet" dataType="HLAoctet"/>
        <alternative enumerator="[One .. Nine]" name="Double" dataType="HLAfloat64BE"/>
      </variantRecordData>
      <variantRecordData name="Extendable" discriminant="kind" dataType="Kind" encoding="HLAextendableVariantRecord">
        <alternative enumerator="One" name="Number" dataType="HLAinteger32BE"/>
        <alternative enumerator="Two" name="List" dataType="Shorts"/>
      </variantRecordData>
      <variantRecordData name="Extendable64" discriminant="kind" dataType="Kind64" encoding="HLAextendableVariantRecord">
        <alternative enumerator="One" name="Number" dataType="HLAinteger32BE"/>
      </variantRecordData>
      <variantRecordData name="RprExtended" discriminant="kind" dataType="Kind32" encoding="RPRextendedVariantRecord">
        <alternative enumerator="One" name="Number" dataType="HLAinteger32BE"/>
      </variantRecordData>
      <variantRecordData name="RprShort" discriminant="kind" dataType="Flag" encoding="RPRextendedVariantRecord">
        <alternative enumerator="True" name="Record" dataType="Gapped"/>
      </variantRecordData>
    </variantRecordDataTypes>
  </dataTypes>
  <notes><note label="length" semantics="RPRlengthlessArrayLength=order*order+1"/></notes>
</objectModel>
