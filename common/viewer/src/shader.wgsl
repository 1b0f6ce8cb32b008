// Vertices arrive already projected. `shape.w` says what they belong to: a face, a line or a ball.

struct Vertex {
    @builtin(position) clip: vec4<f32>,
    @location(0) front: vec4<f32>,
    @location(1) back: vec4<f32>,
    @location(2) shape: vec4<f32>,
}

@vertex
fn vertex(
    @location(0) clip: vec4<f32>,
    @location(1) front: vec4<f32>,
    @location(2) back: vec4<f32>,
    @location(3) shape: vec4<f32>,
) -> Vertex {
    return Vertex(clip, front, back, shape);
}

@fragment
fn fragment(in: Vertex, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var colour = select(in.back, in.front, is_front);
    var light = 1.0;
    if in.shape.w < 0.5 {
        // Faint checks show how a cloth stretches and folds.
        let wave = sin(3.14159 * in.shape.x) * sin(3.14159 * in.shape.y);
        light = in.shape.z * (0.94 + 0.06 * clamp(25.0 * wave, -1.0, 1.0));
    } else if in.shape.w < 1.5 {
        // x / y is the distance from the middle of the line, free of perspective. Its edge fades.
        colour.a *= clamp(in.shape.z + 0.5 - abs(in.shape.x / in.shape.y), 0.0, 1.0);
    } else {
        colour.a *= clamp(in.shape.z + 0.5 - length(in.shape.xy), 0.0, 1.0);
        let across = in.shape.xy / in.shape.z;
        let normal = vec3(across, sqrt(max(1.0 - dot(across, across), 0.0)));
        light = 0.62 + 0.5 * max(dot(normal, vec3(-0.4, -0.5, 0.77)), 0.0);
    }
    if colour.a < 0.02 {
        discard;
    }
    return vec4(pow(colour.rgb * light, vec3(2.2)), colour.a);
}
