<scene version="3.0.0">
  <!-- The same scene as cloud.json. -->
  <integrator type="volpath">
    <integer name="max_depth" value="129"/>
  </integrator>
  <sensor type="perspective">
    <float name="fov" value="26"/>
    <string name="fov_axis" value="y"/>
    <transform name="to_world">
      <lookat origin="0.8, 0.2, 6" target="0, 0.85, 0" up="0, 1, 0"/>
    </transform>
    <sampler type="independent">
      <integer name="sample_count" value="256"/>
    </sampler>
    <film type="hdrfilm">
      <integer name="width" value="1280"/>
      <integer name="height" value="800"/>
    </film>
  </sensor>
  <emitter type="constant">
    <rgb name="radiance" value="0.1, 0.2, 0.45"/>
  </emitter>
  <emitter type="directional">
    <vector name="direction" value="0.7, -0.6, -0.3"/>
    <rgb name="irradiance" value="3.6, 3.2, 2.6"/>
  </emitter>
  <shape type="cube">
    <transform name="to_world">
      <scale x="2" y="1" z="1.3333333"/>
      <translate y="1"/>
    </transform>
    <bsdf type="null"/>
    <medium type="heterogeneous" id="cloud" name="interior">
      <volume type="gridvolume" name="sigma_t">
        <string name="filename" value="../assets/cloud.vol"/>
        <transform name="to_world">
          <scale x="4" y="2" z="2.6666667"/>
          <translate x="-2" z="-1.3333333"/>
        </transform>
      </volume>
      <float name="scale" value="24"/>
      <float name="albedo" value="0.99"/>
      <phase type="hg">
        <float name="g" value="0.5"/>
      </phase>
    </medium>
  </shape>
</scene>
