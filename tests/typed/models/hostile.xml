<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <objects>
    <objectClass name="HLAobjectRoot">
      <objectClass name="Self">
        <semantics>*/ compile_error!("out"); /* "] compile_error!("out"); #[doc = "
compile_error!("on a new line");

```
panic!("a doctest");
```

    panic!("an indented doctest");

~~~
panic!("another fence");
~~~

[no::such::item] [a link](nowhere) [^note] &lt;script&gt; &lt;!-- https://example.org/a_b &#x202e;reversed \

# Heading

- item
lazy continuation

1. item
&gt; quote</semantics>
        <attribute name="type" dataType="Option"/>
        <attribute name="Type" dataType="String"/>
        <attribute name="self" dataType="Result"/>
        <attribute name="gen" dataType="Value"/>
        <attribute name="X" dataType="HLAoctet"/>
        <attribute name="set_X" dataType="HLAoctet"/>
        <attribute name="Handle" dataType="HLAoctet"/>
        <attribute name="Clone" dataType="HLAoctet"/>
        <attribute name="Superclass" dataType="HLAoctet"/>
        <attribute name="Description" dataType="HLAoctet"/>
        <attribute name="len" dataType="HLAoctet"/>
        <attribute name="new" dataType="HLAoctet"/>
        <attribute name="1" dataType="HLAoctet"/>
        <attribute name="3D" dataType="HLAoctet"/>
        <attribute name="Größe" dataType="HLAoctet"/>
        <attribute name="&quot;);\{}" dataType="HLAoctet"/>
        <attribute name="?" dataType="HLAoctet"/>
        <attribute name="Lossy" dataType="TooLarge"/>
        <attribute name="Untyped"/>
        <attribute name="Undefined" dataType="NoSuchType"/>
        <attribute name="Recursive" dataType="Tree"/>
        <attribute name="Prose" dataType="Described"/>
        <attribute name="Vast" dataType="Vast"/>
        <objectClass name="self">
          <attribute name="x" dataType="HLAinteger16BE"/>
        </objectClass>
      </objectClass>
      <objectClass name="Default">
        <objectClass name="Twin"/>
      </objectClass>
      <objectClass name="Twin"/>
      <objectClass name="船"/>
      <objectClass name="*/&quot;"/>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass name="HLAinteractionRoot">
      <interactionClass name="Twin">
        <parameter name="fn" dataType="Twin"/>
        <parameter name="Fn" dataType="Choice"/>
        <parameter name="out" dataType="1st"/>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dataTypes>
    <simpleDataTypes>
      <simpleData name="String" representation="HLAinteger16LE" units="`[m]`"/>
      <simpleData name="u8" representation="HLAinteger64BE"/>
      <simpleData name="encoding" representation="HLAinteger32LE"/>
      <simpleData name="Twin" representation="HLAoctet"/>
    </simpleDataTypes>
    <enumeratedDataTypes>
      <enumeratedData name="Value" representation="HLAinteger16BE">
        <enumerator><name>Self</name><value>-1</value></enumerator>
        <enumerator><name>Value</name><value>0</value></enumerator>
        <enumerator><name>Unlisted</name><value>1</value></enumerator>
        <enumerator><name>NOT_SET</name><value>2</value></enumerator>
        <enumerator><name>NotSet</name><value>3</value></enumerator>
        <enumerator><name>1_2</name><value>4</value></enumerator>
        <enumerator><name>12</name><value>5</value></enumerator>
        <enumerator><name>None</name><value>6</value></enumerator>
        <enumerator><name>default</name><value>7</value></enumerator>
      </enumeratedData>
      <enumeratedData name="Nothing" representation="HLAoctet"/>
      <enumeratedData name="TooLarge" representation="HLAoctet">
        <enumerator><name>Large</name><value>300</value></enumerator>
      </enumeratedData>
      <enumeratedData name="Letter" representation="HLAASCIIchar">
        <enumerator><name>Quote</name><value>'</value></enumerator>
      </enumeratedData>
    </enumeratedDataTypes>
    <arrayDataTypes>
      <arrayData name="Forest" dataType="Tree" cardinality="Dynamic" encoding="HLAvariableArray"/>
      <arrayData name="Described" dataType="HLAoctet" cardinality="Dynamic" encoding="As agreed, [somehow]"/>
      <arrayData name="Vast" dataType="HLAfloat64BE" cardinality="2000000000" encoding="HLAfixedArray"/>
      <arrayData name="Vec" dataType="u8" cardinality="0" encoding="HLAfixedArray"/>
    </arrayDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData name="Option" encoding="HLAfixedRecord">
        <field name="match" dataType="String"/>
        <field name="Match" dataType="encoding"/>
        <field name="__field0" dataType="Vec"/>
        <field name="crate" dataType="Result"/>
      </fixedRecordData>
      <fixedRecordData name="Result" encoding="HLAfixedRecord"/>
      <fixedRecordData name="1st" encoding="HLAfixedRecord">
        <field name="2nd" dataType="Value"/>
      </fixedRecordData>
      <fixedRecordData name="Tree" encoding="HLAfixedRecord">
        <field name="Branches" dataType="Forest"/>
      </fixedRecordData>
    </fixedRecordDataTypes>
    <variantRecordDataTypes>
      <variantRecordData name="Choice" discriminant="type" dataType="Value" encoding="HLAvariantRecord">
        <alternative enumerator="Self" name="Self" dataType="Option"/>
        <alternative enumerator="Value" name="Value" dataType="HLAoctet"/>
        <alternative enumerator="NOT_SET, NotSet" name="Other" dataType="HLAoctet"/>
        <alternative enumerator="None"/>
        <alternative enumerator="HLAother" name="other" dataType="String"/>
      </variantRecordData>
      <variantRecordData name="Flag" discriminant="IsOn" dataType="HLAboolean" encoding="HLAvariantRecord">
        <alternative enumerator="HLAtrue" name="On" dataType="HLAoctet"/>
        <alternative enumerator="HLAfalse"/>
      </variantRecordData>
      <variantRecordData name="NoChoice" discriminant="Kind" dataType="Nothing" encoding="HLAvariantRecord"/>
    </variantRecordDataTypes>
  </dataTypes>
</objectModel>
