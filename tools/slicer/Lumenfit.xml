<?xml version="1.0" encoding="UTF-8"?>
<executable>
  <category>Vascular Modeling</category>
  <title>lumenfit</title>
  <description>Fits the vessels between some points of an angiogram, with no segmentation. Research software, not a medical device.</description>
  <version>@PROJECT_VERSION@</version>
  <license>MIT</license>
  <contributor>The lumenfit contributors</contributor>
  <parameters>
    <label>Inputs</label>
    <description>The scan, and the vessels wanted</description>
    <image type="scalar">
      <name>volume</name>
      <label>Angiogram</label>
      <description>MRA, CTA or 3DRA</description>
      <channel>input</channel>
      <index>0</index>
    </image>
    <pointfile fileExtensions=".fcsv" coordinateSystem="lps">
      <name>points</name>
      <label>Points</label>
      <description>The inlet first, then a point in each vessel wanted. If some points are unselected, those are the inlets.</description>
      <channel>input</channel>
      <index>1</index>
    </pointfile>
    <pointfile fileExtensions=".fcsv" coordinateSystem="lps">
      <name>anchors</name>
      <longflag>anchors</longflag>
      <label>Anchors</label>
      <description>Optional points that the centreline must pass through, to correct a route</description>
      <channel>input</channel>
    </pointfile>
    <boolean>
      <name>grow</name>
      <longflag>grow</longflag>
      <label>Grow the tree</label>
      <description>Also find the vessels that lead on from the points; one point is enough</description>
      <default>false</default>
    </boolean>
  </parameters>
  <parameters>
    <label>Outputs</label>
    <description>Each is optional</description>
    <geometry type="model" fileExtensions=".vtp">
      <name>centrelines</name>
      <longflag>centrelines</longflag>
      <label>Centrelines</label>
      <description>Paths from inlet to outlet, with radii, as SlicerVMTK uses them</description>
      <channel>output</channel>
    </geometry>
    <geometry type="model" fileExtensions=".vtp">
      <name>surface</name>
      <longflag>surface</longflag>
      <label>Surface</label>
      <description>The lumen's wall</description>
      <channel>output</channel>
    </geometry>
    <image type="label" fileExtensions=".nii" reference="volume">
      <name>labelmap</name>
      <longflag>labelmap</longflag>
      <label>Mask</label>
      <description>The lumen on the scan's grid, labelled by branch</description>
      <channel>output</channel>
    </image>
    <table fileExtensions=".csv">
      <name>measures</name>
      <longflag>measures</longflag>
      <label>Measures</label>
      <description>Each branch's length, tortuosity, radii and volume</description>
      <channel>output</channel>
    </table>
    <table fileExtensions=".csv">
      <name>stenoses</name>
      <longflag>stenoses</longflag>
      <label>Stenoses</label>
      <description>Each narrowing's place and grades</description>
      <channel>output</channel>
    </table>
    <string>
      <name>result</name>
      <label>Result</label>
      <description>What was found, and a warning if the image does not support some branch</description>
      <channel>output</channel>
    </string>
  </parameters>
  <parameters advanced="true">
    <label>Advanced</label>
    <description>The shape of the outputs</description>
    <boolean>
      <name>round</name>
      <longflag>round</longflag>
      <label>Circular sections</label>
      <description>Use the network's circles, not the scan's outlines</description>
      <default>false</default>
    </boolean>
    <boolean>
      <name>open</name>
      <longflag>open</longflag>
      <label>Open ends</label>
      <description>Leave the surface's ends without caps</description>
      <default>false</default>
    </boolean>
    <double>
      <name>extend</name>
      <longflag>extend</longflag>
      <label>Flow extensions</label>
      <description>Extend the surface's ends by so many diameters</description>
      <default>0</default>
      <constraints>
        <minimum>0</minimum>
        <maximum>20</maximum>
        <step>0.5</step>
      </constraints>
    </double>
  </parameters>
</executable>
